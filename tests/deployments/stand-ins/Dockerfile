# Stand-ins for the images that deploy/ names, for a machine that reaches no registry.
# Each has the entry point, user and folders that deploy/ relies on. A stage is named for its image.
FROM debian-tree AS debian

FROM debian AS python
COPY --from=conda-python . /opt/python
RUN sed -i '1s|.*|#!/opt/python/bin/python|' /opt/python/bin/pip
# The host's authorities, since its package mirror may have one of its own.
COPY --from=host-certificates ca-certificates.crt /opt/python/ssl/cert.pem
ENV PATH=/opt/python/bin:$PATH SSL_CERT_FILE=/opt/python/ssl/cert.pem PIP_CERT=/opt/python/ssl/cert.pem

# Alpine's tools are BusyBox's.
FROM debian AS busybox
RUN apt-get update && apt-get install --yes busybox && mkdir /busybox && busybox --install -s /busybox
ENV PATH=/busybox:$PATH

FROM busybox AS nats
COPY --from=nats-server nats-server /usr/local/bin/
ENTRYPOINT ["nats-server"]

FROM debian AS postgres
RUN groupadd --gid 70 postgres && useradd --uid 70 --gid 70 postgres \
    && mkdir /etc/postgresql-common && echo 'create_main_cluster = false' > /etc/postgresql-common/createcluster.conf \
    && apt-get update && apt-get install --yes --no-install-recommends -o Dpkg::Options::=--force-confold postgresql-17 \
    && install -d -o postgres -g postgres -m 700 /var/lib/postgresql/data
ENV PATH=/usr/lib/postgresql/17/bin:$PATH PGDATA=/var/lib/postgresql/data LANG=C.UTF-8
COPY start-postgres /usr/local/bin/
USER postgres
STOPSIGNAL SIGINT
ENTRYPOINT ["start-postgres"]

FROM debian AS caddy
COPY --from=conda-caddy bin/caddy /usr/local/bin/
ENV XDG_DATA_HOME=/data XDG_CONFIG_HOME=/config
CMD ["caddy", "run", "--config", "/etc/caddy/Caddyfile", "--adapter", "caddyfile"]

FROM debian AS prometheus
RUN apt-get update && apt-get install --yes --no-install-recommends prometheus && install -d -o nobody /prometheus
USER nobody
ENTRYPOINT ["prometheus"]
CMD ["--config.file=/etc/prometheus/prometheus.yml", "--storage.tsdb.path=/prometheus"]

FROM debian AS alertmanager
RUN apt-get update && apt-get install --yes --no-install-recommends prometheus-alertmanager && install -d -o nobody /alertmanager
USER nobody
ENTRYPOINT ["prometheus-alertmanager"]
CMD ["--config.file=/etc/alertmanager/alertmanager.yml", "--storage.path=/alertmanager"]

# Like the real one, it has a command and no entry point.
FROM debian AS garage
COPY --from=conda-garage bin/garage /garage
CMD ["/garage", "server"]

FROM debian AS pause
CMD ["sleep", "infinity"]

# Neither Debian nor conda-forge has Grafana, so this only holds its place.
FROM pause AS grafana
STOPSIGNAL SIGKILL
