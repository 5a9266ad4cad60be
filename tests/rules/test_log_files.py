from kahvehane_ops.local_servers.log_files import rotate


def test_a_full_log_is_rotated_under_its_writer_and_three_old_files_are_kept(tmp_path):
    (tmp_path / "quiet.log").write_text("short")
    with (tmp_path / "gateway.log").open("ab", buffering=0) as log:
        for letter in b"abcde":
            log.write(bytes([letter]) * 11)
            rotate(tmp_path, most_bytes=10)
        log.write(b"new")

    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {
        "quiet.log": "short",
        "gateway.log": "new",
        "gateway.log.1": "e" * 11,
        "gateway.log.2": "d" * 11,
        "gateway.log.3": "c" * 11,
    }
