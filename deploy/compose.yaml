# Settings go in a file named .env beside this one. docs/running.md lists them.
name: connect-mail

services:
  connect:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    init: true
    restart: unless-stopped
    stop_grace_period: 30s
    env_file: .env
    environment:
      CONNECT_URL: ${CONNECT_URL:?Set CONNECT_URL in .env to the address that people open}
      # A proxy on the host reaches the container from the network's gateway.
      CONNECT_TRUSTED_PROXIES: ${CONNECT_TRUSTED_PROXIES:-172.29.87.1}
      DATABASE_URL: postgres://connect:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env to letters and digits}@postgres/connect
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - home:/var/lib/connect-mail
      - cache:/var/cache/connect-mail
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    shm_size: 256mb
    # The last two keep the text of a failed statement, and so of mail, out of its log.
    command: >-
      postgres -c max_connections=200 -c jit=off -c random_page_cost=1.1
      -c log_min_error_statement=panic -c log_error_verbosity=terse
    environment:
      POSTGRES_USER: connect
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=connect]
      interval: 5s
      retries: 24

networks:
  default:
    ipam:
      config:
        - subnet: 172.29.87.0/24
          gateway: 172.29.87.1

volumes:
  home:
  cache:
  postgres:
