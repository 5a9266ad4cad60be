"""Archiving a site's tables, and looking at where they are."""

import asyncio
import json
import os
from contextlib import asynccontextmanager

from kahvehane.log.consumer import passed_by_all
from kahvehane.log.purging import tables_in
from kahvehane.log.tables import TableLog
from kahvehane.playtime import wall_time
from kahvehane_archive import archiver
from kahvehane_archive.reader import ArchiveReader
from tests.support.site import kahvehane
from tests.support.waiting import eventually


