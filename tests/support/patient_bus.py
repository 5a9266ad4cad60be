import time
import warnings

from kahvehane.messaging.bus import Bus

SECONDS = 30
A_SERVICE_WAITS = 1


class PatientBus(Bus):
    """Waits long for JetStream. A service gives up after a second and is asked again, but a test is not.

    So that this hides no overload, each longer wait is a warning in the run's summary.
    """

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.jetstream = self.connection.jetstream(timeout=SECONDS)

    async def request(self, subject, data, **options):
        is_append = options.get("once")
        if not (is_append or subject.startswith("$JS.API.")):
            return await super().request(subject, data, **options)
        began = time.monotonic()
        answer = await super().request(subject, data, **options | {"max_wait": SECONDS})
        if (waited := time.monotonic() - began) > A_SERVICE_WAITS:
            warnings.warn(f"JetStream took {waited:.1f} s to answer {subject}", stacklevel=1)
        return answer
