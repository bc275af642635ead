name: distgraph

services:
  neo4j:
    image: neo4j:5.26.30-community
    restart: unless-stopped
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?copy .env.example to .env and set NEO4J_PASSWORD there}
      NEO4J_server_memory_heap_initial__size: ${NEO4J_HEAP:-1g}
      NEO4J_server_memory_heap_max__size: ${NEO4J_HEAP:-1g}
      NEO4J_server_memory_pagecache_size: ${NEO4J_PAGE_CACHE:-1g}
      # The transaction logs would otherwise keep forgotten text, and gigabytes, for two days.
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - neo4j-data:/data
    healthcheck:
      test: [CMD, wget, --quiet, --output-document=/dev/null, "http://127.0.0.1:7474/"]
      interval: 5s
      timeout: 5s
      start_period: 120s
    stop_grace_period: 60s

  api:
    build: .
    init: true
    restart: unless-stopped
    depends_on:
      neo4j:
        condition: service_healthy
    environment:
      DISTGRAPH_DB: bolt://neo4j:7687
      NEO4J_USERNAME: neo4j
      NEO4J_PASSWORD: ${NEO4J_PASSWORD:?copy .env.example to .env and set NEO4J_PASSWORD there}
      NEO4J_BROWSER_URL: http://localhost:7474/browser/?dbms=bolt://neo4j@localhost:7687
      # Safe only because the port is published on loopback. To publish it further, set DISTGRAPH_API_KEY in .env.
      DISTGRAPH_NO_API_KEY: "1"
      DISTGRAPH_API_KEY: ${DISTGRAPH_API_KEY:-}
      DISTGRAPH_ALLOWED_HOSTS: ${DISTGRAPH_ALLOWED_HOSTS:-}
      DISTGRAPH_ALLOWED_ORIGINS: ${DISTGRAPH_ALLOWED_ORIGINS:-}
      DISTGRAPH_TIME_LIMIT: ${DISTGRAPH_TIME_LIMIT:-}
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - api-cache:/home/distgraph/cache # the model and the saved arrays
    stop_grace_period: 10m # an ingest that has begun is finished

volumes:
  api-cache:
  neo4j-data:
