# Put two passwords of letters and digits in a file named .env, then run `docker compose up`:
#   printf 'POSTGRES_PASSWORD=%s\nREDIS_PASSWORD=%s\n' "$(openssl rand -hex 24)" "$(openssl rand -hex 24)" > .env
name: touchpoint

x-touchpoint: &touchpoint
  build: .
  restart: unless-stopped
  init: true
  env_file:
    - path: .env
      required: false
  environment:
    DATABASE_URL: postgresql://touchpoint:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@postgres:5432/touchpoint
    REDIS_URL: redis://:${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env}@redis:6379/0
    TOUCHPOINT_DATA: /data
    TOUCHPOINT_HEARTBEAT_FILE: /tmp/heartbeat
  volumes:
    - data:/data
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

services:
  web:
    <<: *touchpoint
    command: [touchpoint, web, --host, 0.0.0.0, --port, "8000"]
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 15s
      start_period: 60s

  worker:
    <<: *touchpoint
    command: [touchpoint, worker]
    healthcheck: &heartbeat
      test: [CMD-SHELL, "find /tmp/heartbeat -mmin -1 | grep -q ."]
      interval: 30s
      start_period: 60s

  scheduler:
    <<: *touchpoint
    command: [touchpoint, scheduler]
    healthcheck: *heartbeat

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: touchpoint
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, touchpoint]
      interval: 5s
      retries: 12

  redis:
    image: redis:7.2
    restart: unless-stopped
    # Messages only wake workers, so Redis keeps nothing.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s
      retries: 12

volumes:
  data:
  postgres:
