# From the top of the checkout: docker build --file deploy/Dockerfile --tag connect-mail .
FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/connect-mail \
    && /opt/connect-mail/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source

FROM python:3.11-slim
RUN useradd --uid 10001 --user-group --home-dir /var/lib/connect-mail connect \
    && install --directory --owner connect --group connect --mode 700 /var/lib/connect-mail /var/cache/connect-mail
COPY --from=build /opt/connect-mail /opt/connect-mail
ENV PATH=/opt/connect-mail/bin:$PATH \
    CONNECT_HOME=/var/lib/connect-mail \
    CONNECT_CACHE=/var/cache/connect-mail \
    CONNECT_HOST=0.0.0.0
USER 10001:10001
VOLUME ["/var/lib/connect-mail", "/var/cache/connect-mail"]
EXPOSE 8000
# The first start downloads the models.
HEALTHCHECK --start-period=15m --timeout=15s \
    CMD ["python", "-c", "import os, urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:%s/healthz' % os.environ.get('CONNECT_PORT', 8000))"]
ENTRYPOINT ["connect-mail"]
CMD ["serve"]
