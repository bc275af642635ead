FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/distgraph \
    && /opt/distgraph/bin/pip install --no-cache-dir --constraint constraints.txt ".[documents,mcp,scipy]"

FROM python:3.11-slim-bookworm
RUN useradd --create-home --uid 10001 distgraph
COPY --from=build /opt/distgraph /opt/distgraph
USER distgraph
WORKDIR /home/distgraph
ENV PATH=/opt/distgraph/bin:$PATH \
    DISTGRAPH_CACHE=/home/distgraph/cache \
    NUMBA_CACHE_DIR=/home/distgraph/kernels
# Fetches the model and compiles the kernels, so that a container needs no network and answers at once.
RUN python -c "from distgraph import Memory; memory = Memory(':memory:'); \
memory.add('The chef sliced the bread with a knife.'); memory.relatedness('bread', 'knife'); memory.recall('bread')"
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=10s --start-period=120s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/ready')"]
ENTRYPOINT ["distgraph"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
