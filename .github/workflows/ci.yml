name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # installing from a git URL needs a whole clone
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2 # for the S3 server
      - name: Allow the namespaces that the tests of a full disk and of the network need
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: bash .ci/run # Docker answers here, so the shared site's servers come from testcontainers

  compose:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    defaults:
      run:
        working-directory: deploy
    steps:
      - uses: actions/checkout@v4
      - run: DOMAIN=localhost ./make-secrets
      - run: kubectl kustomize . > /dev/null
      - run: docker compose build && docker compose up --detach
      - name: Wait until a game can be played, through the proxy
        run: curl --insecure --fail --retry 60 --retry-delay 2 --retry-all-errors https://localhost/readyz
      - name: Play
        run: |
          docker compose run --rm --no-deps -T admin load --url http://gateway:8000 --think-ms 0 > load.json
          jq --exit-status '.games_finished > 0 and .errors == 0 and .stalled_tables == 0' load.json
      - run: docker compose run --rm --no-deps -T admin audit
      - name: Grafana has its three dashboards
        run: |
          curl --fail --user "admin:$(cat secrets/grafana-password)" 'http://127.0.0.1:3000/api/search?tag=kahvehane' |
            jq --exit-status 'length == 3'
      - name: Back up, lose everything, and restore
        run: |
          docker compose run --rm --no-deps -T admin backup - > site.zip
          docker compose down --volumes
          ./adopt-keys site.zip
          docker compose run --rm -T admin restore - --nats-nodes 3 < site.zip
          docker compose up --detach
          curl --insecure --fail --retry 60 --retry-delay 2 --retry-all-errors https://localhost/readyz
          docker compose run --rm --no-deps -T admin audit
      - if: failure()
        run: docker compose logs --tail 100
