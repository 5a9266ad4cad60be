"""The Turkish words of each remark."""

from kahvehane.contracts.chat import Remark

WORDS: dict[Remark, str] = {
    "order_tea": "Ocakçı, masaya çay!",
    "order_coffee": "Ocakçı, masaya kahve!",
    "order_soda": "Ocakçı, masaya soda!",
    "beginners_luck": "Acemi şansı!",
    "cold_tea": "Hadi, çaylar soğudu",
    "come_back": "Öğren de gel!",
    "come_on_bones": "Hadi yavrum kemik!",
    "no_fixing": "Zar tutma!",
    "smell_a_mars": "Mars kokusu alıyorum",
    "bad_tiles": "Taş gelmiyor ki!",
    "no_stealing": "Taş çalmak yok!",
    "one_away": "Teke kaldım!",
}
