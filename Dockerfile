FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/napsi && /opt/napsi/bin/pip install --no-cache-dir '.[postgres]'

FROM python:3.11-slim
RUN useradd --uid 10001 --create-home napsi
COPY --from=build /opt/napsi /opt/napsi
ENV PATH=/opt/napsi/bin:$PATH
USER napsi
WORKDIR /home/napsi
CMD ["napsi", "bot"]
