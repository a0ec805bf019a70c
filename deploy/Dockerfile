# From the repository's root: docker build -f deploy/Dockerfile -t jobwire .

FROM python:3.13-slim AS build
WORKDIR /src
COPY . .
RUN python -m venv /opt/jobwire \
    && /opt/jobwire/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.13-slim
COPY --from=build /opt/jobwire /opt/jobwire
ENV PATH=/opt/jobwire/bin:$PATH
RUN useradd --uid 1000 --create-home --home-dir /board jobwire \
    && install -d -o jobwire -m 700 /board/data
USER 1000
# Mount the config at /board/config.toml. Without REDIS_URL, the store is in the volume.
WORKDIR /board
VOLUME /board/data
EXPOSE 8080
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8080/healthz', timeout=10)"]
ENTRYPOINT ["jobwire"]
CMD ["run", "--host", "0.0.0.0", "--port", "8080"]
