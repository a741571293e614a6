# With DISCORD_TOKEN set: docker compose --file deploy/compose.yaml up --detach --build
name: nashville

services:
  bot:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      DISCORD_TOKEN: ${DISCORD_TOKEN:?Set DISCORD_TOKEN to the token of your bot}
      NASHVILLE_MONITORING_PORT: "8080"
    volumes:
      - data:/data
      - backups:/backups
    init: true
    restart: unless-stopped
    # Discord resets the token after 1,000 logins in a day, and Docker's own back-off allows more.
    # So a start within two minutes of the last one waits two minutes: 720 a day at most.
    # Each shard is a login, so multiply both numbers by theirs.
    command:
      - sh
      - -c
      - find /tmp/started -mmin -2 2>/dev/null | grep -q . && sleep 120; touch /tmp/started; exec nashville serve
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request; urllib.request.urlopen("http://127.0.0.1:8080/health")
      start_period: 3m

volumes:
  data:
  backups:
