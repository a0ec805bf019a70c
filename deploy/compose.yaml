# From the repository's root: docker compose -f deploy/compose.yaml up -d

name: jobwire

services:
  jobwire:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      REDIS_URL: redis://store:6379/0
    env_file:
      - path: ../.env # the channels' secrets
        required: false
    volumes:
      - ../config.toml:/board/config.toml:ro
    ports:
      - 127.0.0.1:8080:8080
    depends_on:
      store:
        condition: service_healthy
    init: true
    restart: unless-stopped
    stop_grace_period: 90s # to finish a post that is on its way

  store:
    image: valkey/valkey:8-alpine
    command: valkey-server --appendonly yes --appendfsync always --maxmemory-policy noeviction
    volumes:
      - store:/data
    healthcheck:
      test: [CMD, valkey-cli, ping]
      interval: 5s
    restart: unless-stopped

volumes:
  store:
