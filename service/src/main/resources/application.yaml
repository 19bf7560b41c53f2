spring:
  application.name: pgtrial
  main.banner-mode: "off"
  main.log-startup-info: false
  threads.virtual.enabled: true # a long poll then holds no platform thread
  flyway:
    schemas: control, warehouse, reporting
  mvc.formcontent.filter.enabled: false
  servlet.multipart.enabled: false

server:
  shutdown: immediate # agents repeat what was cut off, and long polls would hold a graceful one up

management.endpoints.web.exposure.include: health

logging.level:
  root: warn
  io.pgtrial: info

pgtrial:
  lease: 30s
