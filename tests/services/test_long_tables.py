import pytest

from services.streams.snapshots import EVERY
from tests.support.client import moves, seated_table
from tests.support.servers import eventually


@pytest.mark.long
def test_a_new_process_reads_a_long_table_the_same_with_or_without_its_snapshot(deploy):
    nodes = deploy(workers=0)
    table, [ada, bea] = seated_table(nodes.url)
    ada.send(table, moves(table)[0])
    for i in range(EVERY):
        ada.send(table, "table.say", text=str(i), **({"to": 1} if i % 2 else {}))
    assert eventually(lambda: nodes.sql("SELECT version FROM snapshots")) == str(EVERY)

    def seen(url):
        return [
            (p.at(url).view(table), p.at(url).events(table, after=p.view(table)["cursor"] - 9))
            for p in (ada, bea)
        ]

    assert seen(nodes.add_api().url) == seen(nodes.url)
    nodes.sql("UPDATE snapshots SET code = 'another release', state = 'unreadable'")
    assert seen(nodes.add_api().url) == seen(nodes.url)
    eventually(lambda: nodes.sql("SELECT code FROM snapshots") != "another release")
