from pubwatch.cli import main


def test_the_demo_finds_just_the_new_paper_and_leaves_the_users_data_alone(capsys, tmp_path):
    assert main(["demo"]) == 0
    printed = capsys.readouterr()
    assert "Forecasting Flash Droughts from Soil Moisture Memory" in printed.out
    assert "Checked 3 sites: 1 new paper." in printed.err
    assert "warning" not in printed.err
    assert not (tmp_path / "home").exists()
