# From the top of a clone: docker build --file deploy/Dockerfile --tag nashville .
FROM python:3.11-slim

# Named one by one, so that config.toml and its token never reach the image.
WORKDIR /src
COPY pyproject.toml constraints.txt config.example.toml README.md ./
COPY bot bot
COPY engine engine
COPY migrations migrations
RUN pip install --no-cache-dir --constraint constraints.txt ".[postgresql,metrics]" \
    && useradd --create-home --uid 10001 nashville \
    && install --directory --owner nashville --mode 700 /data /backups

USER nashville
WORKDIR /data
VOLUME /data /backups
ENV NASHVILLE_DATABASE_URL=sqlite:////data/nashville.db NASHVILLE_BACKUP_FOLDER=/backups
CMD ["nashville", "serve"]
