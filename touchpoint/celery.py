"""The Celery app. Its one task wakes a worker; the job table says what there is to do."""

import os
import ssl

from celery import Celery
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "touchpoint.settings")

app = Celery("touchpoint", include=["workflow.tasks"])
app.set_default()
app.conf.update(
    task_ignore_result=True,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    broker_connection_max_retries=None,
    # No task is acknowledged late, so this cancels nothing. It only stops a warning.
    worker_cancel_long_running_tasks_on_connection_loss=True,
    # With the transport options below, this keeps a silent broker from holding up a request.
    task_publish_retry=False,
)
if settings.REDIS_URL:
    app.conf.broker_url = settings.REDIS_URL
    if settings.REDIS_URL.lower().startswith("rediss:"):
        # Without this, kombu accepts any certificate.
        app.conf.broker_use_ssl = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
    app.conf.broker_transport_options = {
        "socket_timeout": 2,
        "socket_connect_timeout": 1,
        "max_retries": 0,
        # A message needs no redelivery, and an acknowledgement that failed in an outage would
        # keep its worker from ever taking another.
        "ack_emulation": False,
    }
else:
    app.conf.broker_transport = "touchpoint.broker:Transport"
    app.conf.broker_transport_options = {"path": str(settings.DATA_DIR / "broker.sqlite3")}
