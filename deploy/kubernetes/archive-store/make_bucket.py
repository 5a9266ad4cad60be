"""Gives the Garage in this pod its layout, and the bucket and key that secrets/archive.env names."""

import json
import os
import time
from typing import Any
from urllib.error import URLError
from urllib.parse import urlsplit
from urllib.request import Request, urlopen


def call(operation: str, body: object = None) -> Any:
    request = Request(
        f"http://127.0.0.1:3903/v2/{operation}",
        data=None if body is None else json.dumps(body).encode(),
        headers={"Authorization": f"Bearer {os.environ['GARAGE_ADMIN_TOKEN']}"},
    )
    with urlopen(request, timeout=30) as response:
        return json.load(response)


def status_once_started() -> Any:
    while True:
        try:
            return call("GetClusterStatus")
        except URLError as error:
            print(f"Waiting for Garage: {error}", flush=True)
            time.sleep(1)


def provide_layout() -> None:
    status = status_once_started()
    if status["layoutVersion"] == 0:
        # The capacity only weighs a node against others. It is no limit.
        role = {"id": status["nodes"][0]["id"], "zone": "only", "capacity": 10**12, "tags": []}
        call("UpdateClusterLayout", {"roles": [role]})
        call("ApplyClusterLayout", {"version": 1})


def provide_key(key: str, secret: str) -> None:
    if key not in [each["id"] for each in call("ListKeys")]:
        call("ImportKey", {"name": "kahvehane", "accessKeyId": key, "secretAccessKey": secret})


def provide_bucket(name: str, key: str) -> None:
    if not any(name in each["globalAliases"] for each in call("ListBuckets")):
        call("CreateBucket", {"globalAlias": name})
    bucket = call(f"GetBucketInfo?globalAlias={name}")["id"]
    permissions = {"read": True, "write": True}
    call("AllowBucketKey", {"bucketId": bucket, "accessKeyId": key, "permissions": permissions})


provide_layout()
provide_key(os.environ["AWS_ACCESS_KEY_ID"], os.environ["AWS_SECRET_ACCESS_KEY"])
provide_bucket(urlsplit(os.environ["KAHVEHANE_ARCHIVE_URL"]).netloc, os.environ["AWS_ACCESS_KEY_ID"])
