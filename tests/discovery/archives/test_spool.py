import pytest

from pubwatch.discovery.archives import spool as spool_module
from pubwatch.discovery.archives.spool import open_temporary_spool, pack_sketch, unpack_sketch
from pubwatch.discovery.homepages.addresses import parse_address
from pubwatch.discovery.homepages.records import Profile, Sketch
from pubwatch.errors import StorageError


def sketch(url, vector=0, links=b""):
    return Sketch(f"http://{url}", parse_address(f"http://{url}"), vector, links)


def batches_of(urls, **fields):
    with open_temporary_spool() as spool:
        spool.add(pack_sketch(sketch(url, **fields)) for url in urls)
        return [[unpack_sketch(each).url.removeprefix("http://") for each in batch] for batch in spool.batches()]


def test_a_sketch_comes_back_as_it_was_and_nothing_is_left_behind(tmp_path):
    (folder := tmp_path / "shelves").mkdir()
    whole = sketch("a.example/~li/", 5, b"12345678")._replace(score=0.25, profile=Profile("李 梅", lists=("a", "b")))
    with open_temporary_spool(folder) as spool:
        spool.add([pack_sketch(whole)])
        [[packed]] = spool.batches()
    back = unpack_sketch(packed)
    assert (back, back.address.folder, back.profile.name) == (whole, "/~li/", "李 梅")
    assert not any(folder.iterdir())


def test_the_later_capture_of_a_url_counts():
    with open_temporary_spool() as spool:
        (first, _), (second, _) = spool.register([("first.warc", "1"), ("second.warc", "1")])
        spool.add([pack_sketch(sketch("a.example/", vector)) for vector in (1, 2)], second)
        spool.add([pack_sketch(sketch("a.example/", 3))], first)
        [[packed]] = spool.batches()
    assert unpack_sketch(packed) == sketch("a.example/", 2)


def test_batches_hold_whole_sites_whatever_the_order_of_adding(monkeypatch):
    monkeypatch.setattr(spool_module, "BATCH_PAGES", 2)
    first, second = ["a.example/", "b.example/1", "www.b.example/2", "b.example/3"], ["b.example.org/"]
    assert batches_of([*second, *reversed(first)]) == batches_of(first + second) == [first, second]
    assert batches_of([]) == []


@pytest.mark.parametrize(("limit", "value"), [("MAX_SITE_PAGES", 2), ("MAX_SITE_BYTES", 1500)])
def test_a_huge_site_is_cut_in_the_order_of_its_addresses(monkeypatch, limit, value):
    monkeypatch.setattr(spool_module, limit, value)
    urls = [f"a.example/{folder}/{file}" for file in "12" for folder in "xy"]
    assert batches_of(urls, links=bytes(800)) == [urls[::2], urls[1::2]]


def test_a_full_disk_is_explained(monkeypatch):
    monkeypatch.setattr(spool_module, "SETUP", spool_module.SETUP + "PRAGMA max_page_count = 5;")
    with pytest.raises(StorageError, match=r"disk is full\): make room there, or set TMPDIR"):
        batches_of([f"a.example/{n}" for n in range(100)], links=bytes(800))


def test_a_missing_folder_is_explained(tmp_path):
    with pytest.raises(StorageError, match="No such file"), open_temporary_spool(tmp_path / "missing"):
        pass
