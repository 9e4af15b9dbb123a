FROM python:3.11-slim

# For Chinese and Japanese in emails and office files.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends fonts-droid-fallback \
    && rm -r /var/lib/apt/lists
COPY requirements-image.txt /tmp/
RUN pip install --no-cache-dir --no-deps --require-hashes --requirement /tmp/requirements-image.txt
COPY . /tmp/source
RUN pip install --no-cache-dir --no-deps /tmp/source \
    && rm -r /tmp/source \
    && useradd --uid 1000 --create-home touchpoint \
    && install --directory --owner touchpoint --mode 700 /data

USER 1000
ENV TOUCHPOINT_DATA=/data MALLOC_ARENA_MAX=1
VOLUME /data
EXPOSE 8000
CMD ["touchpoint", "serve", "--host", "0.0.0.0"]
