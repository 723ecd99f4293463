# Not run by the project's tests or CI, which have no Docker engine.
# POSTGRES_PASSWORD=... docker compose -f infra/deploy/compose.yaml up --build
name: vespers

x-vespers: &vespers
  build:
    context: ../..
    dockerfile: infra/deploy/Dockerfile
  # Any setting can go in .env, beside this file.
  env_file: [{ path: .env, required: false }]
  environment:
    # These are also taken from the shell.
    VESPERS_PUBLIC_URL:
    VESPERS_CORS_ORIGINS:
    VESPERS_FRAME_ORIGINS:
    VESPERS_METRICS_TOKEN:
    VESPERS_REGISTRATION:
    VESPERS_DATABASE_URL: postgresql://vespers@postgres/vespers
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
    VESPERS_REDIS_URL: redis://redis:6379/0
    # Only nginx can reach the API: it publishes no port of its own.
    VESPERS_TRUSTED_PROXIES: "*"
  restart: unless-stopped
  stop_grace_period: 15s
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_started }

services:
  postgres:
    image: postgres:18
    environment:
      POSTGRES_USER: vespers
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
    volumes: [postgres:/var/lib/postgresql]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, vespers]
      interval: 2s
      retries: 30
    restart: unless-stopped

  redis:
    image: redis:8
    command: [redis-server, --save, ""]
    restart: unless-stopped

  migrate:
    <<: *vespers
    command: [migrate]
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }

  api:
    <<: *vespers
    command: [serve]
    deploy: { replicas: 2 }

  worker:
    <<: *vespers
    command: [worker]

  nginx:
    image: nginx:1.28
    volumes:
      - ./nginx-main.conf:/etc/nginx/nginx.conf:ro
      - ./nginx.conf:/etc/nginx/conf.d/default.conf:ro
    ports: ["8000:80"]
    depends_on: [api]
    restart: unless-stopped

volumes:
  postgres:
