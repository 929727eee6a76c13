"""Files in an S3-compatible store. It needs SeaweedFS's `weed` on the PATH."""

import shutil
import subprocess

import pytest

from tests import servers
from tests.site_contents import evaluate_in

pytestmark = pytest.mark.skipif(not shutil.which("weed"), reason="SeaweedFS is not installed.")

OPTIONS = ["-master.telemetry=false", "-s3.port.iceberg=0", "-master.volumeSizeLimitMB=8", "-volume.max=50"]
STORE = "import_string('peerlight.jobs.store.store_model')('m', 1, b'weights', figures={}, promote=True).pk"
READ = "import_string('peerlight.jobs.store.active_model')('m', 1).read().decode()"
PRUNE = "import_string('peerlight.jobs.store.remove_stray_files')()"


def test_machines_share_a_bucket_and_a_backup_carries_it_to_another(tmp_path):
    boto3 = pytest.importorskip("boto3")
    parts = [f"{part}port{kind}" for part in ("master.", "volume.", "filer.", "s3.") for kind in ("", ".grpc")]
    ports = {part: servers.free_port() for part in parts}
    keys = {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_EC2_METADATA_DISABLED": "true"}
    command = ["weed", "server", "-s3", f"-dir={tmp_path}", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", *OPTIONS]
    with servers.Server(
        f"http://127.0.0.1:{ports['s3.port']}",
        [*command, *(f"-{part}={port}" for part, port in ports.items())],
        lambda: servers.is_listening(ports["s3.port"]),
        stop=9,
        env=servers.site_environment(tmp_path, **keys),
        stderr=subprocess.DEVNULL,
    ) as store:

        def machine(name, database, bucket):
            shared = {"DATABASE_URL": f"sqlite:///{tmp_path / database}", "PEERLIGHT_S3_BUCKET": bucket}
            return servers.site_environment(tmp_path / name, AWS_ENDPOINT_URL=store.url, **keys, **shared)

        client = boto3.client("s3", endpoint_url=store.url, aws_access_key_id="test", aws_secret_access_key="test")
        for bucket in ("first", "second"):
            client.create_bucket(Bucket=bucket)
        one, other, new = machine("a", "site", "first"), machine("b", "site", "first"), machine("c", "new", "second")
        servers.manage(one, "migrate")
        evaluate_in(one, STORE)
        servers.manage(other, "backup", tmp_path / "backup.zip")
        servers.manage(new, "restore", tmp_path / "backup.zip")
        assert evaluate_in(new, f"[{PRUNE}, {READ}]") == [None, "weights"]
        assert client.list_objects_v2(Bucket="second")["KeyCount"] == 1
    assert not list(tmp_path.glob("*/files"))
