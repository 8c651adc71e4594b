"""`doctor`, on a sound machine and on one with faults."""


def test_doctor_passes_on_a_sound_machine(sitecall):
    checks = sitecall.ok("doctor")["checks"]

    assert [check["check"] for check in checks] == ["home", "specs", "browser", "tls", "key"]
    assert checks[0]["detail"] == str(sitecall.home)


def test_doctor_says_how_to_mend_each_fault(sitecall, tmp_path):
    sitecall.install("shop", baseUrl="http://127.0.0.1:9").write_text("{")
    broken = {"SITECALL_BROWSER": "no-such-browser", "CURL_CA_BUNDLE": tmp_path / "absent.pem"}

    checks = {check["check"]: check for check in sitecall.fails("doctor", env=broken)["checks"]}

    assert [name for name, check in checks.items() if check["ok"]] == ["home", "key"]
    assert "shop.json" in checks["specs"]["detail"] and "absent.pem" in checks["tls"]["detail"]
    assert "SITECALL_BROWSER" in checks["browser"]["next"]
    home = sitecall("doctor", "--data-dir", sitecall.spec_path("shop"), "-o", "table")
    assert home.code == 1 and "FAILED home" in home.stdout and "--data-dir" in home.stdout
