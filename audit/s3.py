"""Files in an S3 bucket. This needs the `s3` extra."""

from threading import Lock
from typing import Any, ClassVar

from boto3.s3.transfer import TransferConfig
from botocore.config import Config
from storages.backends.s3 import S3Storage

_CONNECTIONS_KEPT = 200


class SharedS3Storage(S3Storage):  # type: ignore[misc]
    """One client for all threads. Making one for each took a worker more time than its runs."""

    # On the class, since threads that first use Django's storage together each make their own.
    _connecting = Lock()
    _shared: ClassVar[Any] = None

    def __init__(self, **options: Any) -> None:
        super().__init__(
            client_config=Config(max_pool_connections=_CONNECTIONS_KEPT),
            # Nearly all files are small, and each transfer would start a pool of threads.
            transfer_config=TransferConfig(use_threads=False),
            **options,
        )

    @property
    def connection(self) -> Any:
        with self._connecting:
            SharedS3Storage._shared = self._shared or super().connection
        return self._shared
