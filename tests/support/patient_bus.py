from kahvehane.bus import Bus

SECONDS = 30


class PatientBus(Bus):
    """Waits long for JetStream. A service gives up after a second and is asked again, but a test is not."""

    def __init__(self, quiet):
        super().__init__(quiet)
        self.jetstream = self.connection.jetstream(timeout=SECONDS)

    async def request(self, subject, data, **options):
        is_append = options.get("once")
        if is_append or subject.startswith("$JS.API."):
            options["max_wait"] = SECONDS
        return await super().request(subject, data, **options)
