# Build from the repository's root: docker build -f deploy/Dockerfile -t kahvehane .
FROM python:3.12-slim AS build
RUN pip install --no-cache-dir uv && uv venv /opt/kahvehane
ENV VIRTUAL_ENV=/opt/kahvehane UV_COMPILE_BYTECODE=1 UV_LINK_MODE=copy
WORKDIR /source
COPY requirements/run.txt requirements/
RUN uv pip install -r requirements/run.txt
COPY pyproject.toml hatch_build.py README.md LICENSE ./
COPY shared shared
COPY services services
RUN uv pip install --constraints requirements/run.txt .

FROM python:3.12-slim
# restic stores the outside copies. tini lets a command be stopped, which as process 1 would ignore SIGTERM.
RUN apt-get update && apt-get install --yes --no-install-recommends restic tini && rm -r /var/lib/apt/lists/*
COPY --from=build /opt/kahvehane /opt/kahvehane
ENV PATH=/opt/kahvehane/bin:$PATH KAHVEHANE_HOST=0.0.0.0 KAHVEHANE_METRICS_HOST=0.0.0.0 KAHVEHANE_METRICS_PORT=9100
# A new volume takes its owner from here.
RUN install -d -o 65532 -g 65532 /archive && install -d -o 65532 -g 65532 -m 700 /backup
USER 65532:65532
EXPOSE 8000 9100
ENTRYPOINT ["tini", "--", "kahvehane"]
