import pytest

from vistdesk.album.metadata.names import read_name


@pytest.mark.parametrize(
    ("name", "taken", "clock"),
    [
        ("IMG_20240810_142501", "2024-08-10T14:25:01", True),
        ("WhatsApp Image 2024-08-10 at 14.25.01", "2024-08-10T14:25:01", True),
        ("Screenshot 2024-08-10 at 12.25.01\u202fAM", "2024-08-10T00:25:01", True),
        ("PXL_20240810_142501123", "2024-08-10T14:25:01+00:00", True),
        ("IMG-20240810-WA0003", "2024-08-10T23:59:59", False),
        ("Photo 2024-08-10, 2 25 10 PM", "2024-08-10T14:25:10", True),
        ("Captura 2024-08-10 a las 2.25.10 p.m.", "2024-08-10T14:25:10", True),
        ("스크린샷 2024-08-10 오후 2.25.10", "2024-08-10T14:25:10", True),
        ("2024-08-10 14.25.10 Amsterdam", "2024-08-10T14:25:10", True),
        ("2024-08-10_00123", "2024-08-10T23:59:59", False),
        ("3f2a20140512bc9e", None, True),
        ("IMG_20241399", None, True),
        ("4120240810_o", None, True),
        ("24-08-10 14-25-01 0042", "2024-08-10T14:25:01", True),
        ("IMG_240810_142501", "2024-08-10T14:25:01", True),
        ("1723299901000", "2024-08-10T14:25:01+00:00", True),
        ("FB_IMG_1723299901000", "2024-08-10T14:25:01+00:00", True),
        ("photo_12@25-08-2024_14-25-01", "2024-08-25T14:25:01", True),
        ("Foto 10.08.2024", "2024-08-10T23:59:59", False),
        ("Photo Aug 10 2024, 2 25 10 PM", "2024-08-10T14:25:10", True),
        ("10 August 1974 beach", "1974-08-10T23:59:59", False),
        ("2024年8月10日", "2024-08-10T23:59:59", False),
        ("10-08-2024", None, True),  # or 8 October
        ("1423299901_3f2a90bc1e_o", None, True),
        ("DSC_240810", None, True),
    ],
)
def test_a_date_in_a_name(name, taken, clock):
    date = read_name(name).date
    assert (date and date.time.isoformat(), not date or date.precision == "time") == (taken, clock)
