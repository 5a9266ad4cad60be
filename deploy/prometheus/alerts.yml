# Each has an entry in docs/runbook.md, and a test in alerts.test.yml.
groups:
  - name: kahvehane
    rules:
      - alert: ClocksStopped
        expr: max(kahvehane_clock_running) == 0 or absent(kahvehane_clock_running)
        for: 1m
        labels: { severity: page }
        annotations:
          summary: "Tables cannot be played at, and their clocks stand still."
          runbook: docs/runbook.md#clocksstopped
      - record: service:kahvehane_replicas:count
        expr: count by (service) (up{job="kahvehane"})
      - alert: ReplicaDown
        # A container that is gone has no `up` at all. So this also fires when a service has fewer replicas
        # than it had in the last week, unless two are left: scaling down to two is no fault.
        expr: |
          up{job="kahvehane"} == 0
          or
          clamp_max(max_over_time(service:kahvehane_replicas:count[7d]), 2)
            > (service:kahvehane_replicas:count or 0 * max_over_time(service:kahvehane_replicas:count[7d]))
        for: 2m
        labels: { severity: ticket }
        annotations:
          summary: "A replica is gone, or cannot be scraped."
          runbook: docs/runbook.md#replicadown
      - alert: SlowMoves
        expr: histogram_quantile(0.99, sum by (le) (rate(kahvehane_move_seconds_bucket[5m]))) > 0.5
        for: 5m
        labels: { severity: page }
        annotations:
          summary: "One move in a hundred takes over half a second."
          runbook: docs/runbook.md#slowmoves
      - alert: ServerErrors
        expr: sum(increase(kahvehane_calls_total{result="failed"}[10m])) > 0
        for: 0m
        labels: { severity: ticket }
        annotations:
          summary: "A service failed to handle a request."
          runbook: docs/runbook.md#servererrors
      - alert: ConsumerBehind
        expr: sum by (consumer) (max by (consumer, stream) (kahvehane_consumer_pending)) > 10000
        for: 5m
        labels: { severity: page }
        annotations:
          summary: "A consumer is far behind the log."
          runbook: docs/runbook.md#consumerbehind
      - alert: CommitSetAside
        expr: sum by (consumer) (increase(kahvehane_set_aside_total[1h])) > 0
        for: 0m
        labels: { severity: ticket }
        annotations:
          summary: "A consumer could not decode a commit."
          runbook: docs/runbook.md#commitsetaside
      - alert: CommitRetried
        expr: sum by (consumer) (increase(kahvehane_retried_total[2m])) > 0
        for: 5m
        labels: { severity: page }
        annotations:
          summary: "A consumer keeps failing on a commit."
          runbook: docs/runbook.md#commitretried
      - alert: TablesStuck
        expr: max(kahvehane_overdue_tables) > 0
        for: 2m
        labels: { severity: page }
        annotations:
          summary: "Tables have passed their wake-up and not moved."
          runbook: docs/runbook.md#tablesstuck
      - alert: SeedsUnrevealed
        expr: max(kahvehane_unrevealed_tables) > 0
        for: 2m
        labels: { severity: ticket }
        annotations:
          summary: "Ended tables cannot be verified."
          runbook: docs/runbook.md#seedsunrevealed
      - alert: DiceUneven
        expr: min(kahvehane_dice_p_value) < 1e-6
        for: 5m
        labels: { severity: page }
        annotations:
          summary: "The dice are further from even than chance explains."
          runbook: docs/runbook.md#diceuneven
      - alert: WebhookFailing
        expr: max(kahvehane_webhook_failing_seconds) > 900
        labels: { severity: ticket }
        annotations:
          summary: "The webhook's receiver has taken no result for 15 minutes."
          runbook: docs/runbook.md#webhookfailing
      - alert: NoOutsideCopy
        expr: max(kahvehane_offsite_backup_ok) == 0 or absent(kahvehane_offsite_backup_ok)
        for: 15m
        labels: { severity: ticket }
        annotations:
          summary: "No copy of the site is sent off its machines, or the copies are late or damaged."
          runbook: docs/runbook.md#nooutsidecopy
