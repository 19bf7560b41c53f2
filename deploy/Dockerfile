# One image for the service and the agent. From the top of a checkout:
#   docker build --file deploy/Dockerfile --tag pgtrial .
FROM maven:3-eclipse-temurin-25 AS build
WORKDIR /checkout
COPY . .
RUN mkdir /opt/pgtrial && tar --extract --strip-components=1 --directory /opt/pgtrial --file "$(scripts/package)"

FROM eclipse-temurin:25-jre-noble
# PostgreSQL's own packages, which have io_uring. Only their programs are used.
# The JIT is part of postgresql-17 but a package of its own for 18, and a comparison needs it on both.
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends ca-certificates curl gnupg postgresql-common \
    && /usr/share/postgresql-common/pgdg/apt.postgresql.org.sh -y \
    && echo 'create_main_cluster = false' >>/etc/postgresql-common/createcluster.conf \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends postgresql-17 postgresql-18 postgresql-18-jit \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --create-home --home-dir /var/lib/pgtrial pgtrial
COPY --from=build /opt/pgtrial /opt/pgtrial
ENV PGTRIAL_HOME=/var/lib/pgtrial PATH=/opt/pgtrial/bin:$PATH
USER 10001
VOLUME /var/lib/pgtrial
EXPOSE 8080
ENTRYPOINT ["pgtrial"]
CMD ["server", "--bind", "0.0.0.0"]
