spring:
  application.name: pgtrial
  main.banner-mode: "off"
  main.log-startup-info: false
  threads.virtual.enabled: true # a long poll then holds no platform thread
  flyway:
    schemas: control, warehouse, reporting
  mvc.formcontent.filter.enabled: false
  servlet.multipart.enabled: false

server.shutdown: graceful
server.request.header.forwarded: {strategy: framework, use-prefix: true} # a proxy's X-Forwarded-* headers shape only the reply to that request
server.tomcat.max-http-form-post-size: 24MB
server.tomcat.max-swallow-size: 256MB # or a client that sends too much gets a reset, and not its 413
spring.lifecycle.timeout-per-shutdown-phase: 20s

management:
  endpoints.web.exposure.include: health, prometheus
  endpoint.health:
    probes.enabled: true
    group.readiness.include: readinessState, db
  health.diskspace.enabled: false # it keeps nothing in its working folder
  observations.enable:
    spring.security: false # a dozen timers for each request
    tasks.scheduled: false

logging.level:
  root: warn
  io.pgtrial: info
  com.github.kagkarlsson.scheduler.task.schedule: "off" # a cron that is never due is the caller's mistake, and is refused

pgtrial:
  lease: 30s
