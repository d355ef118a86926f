"""What each corpus is built from."""

import json
from pathlib import Path

from ordrum.errors import UserError
from ordrum.study.plan.inputs import Inputs
from ordrum.study.plan.layout import Layout
from ordrum.study.schema.paths import all_matches
from ordrum.study.schema.study import Study
from ordrum.wikipedia.dump import Fetched


class Corpora:
    def __init__(self, study: Study, layout: Layout, inputs: Inputs) -> None:
        self._study, self._layout, self._inputs = study, layout, inputs
        self.dump = f"{layout.folder}/wikipedia/{{wiki}}-{{when}}.json"
        self.dump_files = f"{layout.folder}/work/wikipedia/{{corpus}}/fetched.json"

    def files(self, corpus: str) -> list[Path]:
        return all_matches(self._study.corpora[corpus].files, self._study.demo)

    def inputs(self, corpus: str) -> list[str]:
        if self._study.corpora[corpus].wikipedia:
            return [self.dump_files.format(corpus=corpus)]
        return self._inputs.declared(self.files(corpus))

    def settings(self, corpus: str, *unused: str) -> str:
        """As JSON, without the mirror: where a file comes from doesn't change it."""
        return self._study.corpora[corpus].model_dump_json(exclude={"dump_mirror", *unused})

    def dump_of(self, corpus: str) -> str:
        settings = self._study.corpora[corpus]
        return self.dump.format(wiki=settings.wiki, when=settings.wikipedia)

    def fetched_files(self, corpus: str) -> list[Path]:
        """What has been downloaded of a corpus's dump, if anything."""
        record = Path(self.dump_files.format(corpus=corpus))
        try:
            return Fetched.read(record).paths(self._layout.downloads, record.parent)
        except (OSError, UserError):
            return []

    @property
    def dump_servers(self) -> str:
        """Each wiki's mirror, as JSON."""
        corpora = reversed(self._study.corpora.values())
        return json.dumps({each.wiki: each.dump_mirror for each in corpora if each.dump_mirror})

    @property
    def fetched(self) -> list[str]:
        """The outputs of this stage that need a network."""
        names = [name for name, each in self._study.corpora.items() if each.wikipedia]
        return [self.dump_files.format(corpus=name) for name in names]
