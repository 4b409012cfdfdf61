import pytest

import shelftag
from shelftag import ShelftagError

SAME = [
    ("en", "Apple iPhone 13 128GB Blue", "iPhone 13 by Apple - 128 GB - Blue"),
    ("en", "Coca-Cola Zero Sugar 1.5L", "COCA COLA ZERO SUGAR 1500 ML"),
    ("en", "Duracell Plus AA Batteries 8 Pack", "Duracell Plus AA Batteries (Pack of 8)"),
    ("en", "Bosch KGN34NWEAG Fridge Freezer White", "Bosch Serie 2 KGN 34 NWEAG 60cm Fridge Freezer - White"),
    ("en", "Sony WH-1000XM5 Wireless Headphones Black", "Sony WH1000XM5 Noise Cancelling Headphones, Black"),
    ("en", "Samsung 870 EVO 1TB SSD", "Samsung SSD 870 EVO 1000 GB"),
    ("en", "Acme Cotton Bath Towel Grey", "Acme Cotton Bath Towel Gray"),
    ("en", "Acme Wool Rug 160 x 230 cm", "Acme Wool Rug 230x160cm"),
    ("tr", "Sütaş Tam Yağlı Süt 1 Lt", "SUTAS TAM YAGLI SUT 1000 ML"),
    ("vi", "Nồi cơm điện Sharp KS-19TJV 1.8 lít", "Noi com dien Sharp KS19TJV 1.8L - Hàng chính hãng"),
    ("en", "Acme Chocolate Biscuits 200g", "Acme Chocolate Bicsuits 200 g"),
    ("en", "Acme Green Pesto with Truffles 190g", "Acme Truffle Green Pesto 190 g"),
    ("en", "Sony WH-1000XM5 Headphones", "Sony WH-1000XM5 Headphones with Microphone"),
    ("en", "Acme Men's Navy Blue Cotton T-Shirt", "Acme Mens Cotton Tshirt, Navy Blue"),
    ("tr", "Koska Ballı Tahin 350 g", "KOSKA BALLI TAHIN 350GR"),
    ("vi", "Sữa hạt TH vị dừa 180ml", "Sua hat TH vi dua 180 ml"),
    ("vi", "Trà hoà tan Cozy 240g", "Trà hòa tan Cozy 240g"),
    ("en", "Acme Cola 24x330ml", "Acme Cola Cans 330 ml x 24"),
    ("en", "Acme Cola 12 oz", "Acme Cola 355 ml"),
    ("en", "Acme Strider Running Shoes Black UK 8", "Acme Strider Running Shoes, Black, Size 8"),
    ("en", "Acme Slim Jeans Blue W33 L32", "Acme Slim Jeans Blue 33/32"),
    ("en", "Acme Strider 3.0 Running Shoes", "Acme Strider 3 Running Shoes"),
    ("en", "Acme Plain Yoghurt 500g", "Acme Plain Yogurt 500 g"),
    ("en", "Acme Biology 12th Edition", "Acme Biology, Twelfth Edition"),
    ("tr", "Acme VC420 Dikey Süpürge", "Acme VC420 HEPA Filtreli Kablosuz Dikey Süpürge"),
    ("vi", "Máy hút ẩm Acme AM-30N", "Máy hút ẩm Acme AM30N 30L"),
    ("vi", "Cà phê Acme hộp 18 gói x 16g", "Cà phê Acme 288g (18 gói)"),
]
PRAISE = "giúp thư giãn, ngủ ngon, khử mùi phòng - Đạt chứng nhận ISO 22716 - Giao hàng toàn quốc"
GIFT = "kiểu dáng hiện đại, lực hút mạnh, chạy êm - Tặng bộ dao nhà bếp 5 món KDA-2290"
DIFFERENT = [
    ("en", "Apple iPhone 13 128GB", "Apple iPhone 13 256GB", "size differs: 128 GB, 256 GB"),
    ("en", "Apple iPhone 13 1TB Blue", "Apple iPhone 13 256GB Blue 5G", "size differs: 1 TB, 256 GB"),
    ("en", "Apple iPhone 13 128GB Blue", "Apple iPhone 13 128GB Red", "colour differs: blue, red"),
    ("en", "Apple iPhone 13 128GB", "Apple iPhone 13 Pro 128GB", "edition differs: none, Pro"),
    ("en", "Apple iPhone 13 128GB", "Apple iPhone 12 128GB", "differs: 13, 12"),
    ("en", "Apple iPhone 13 128GB", "Apple iPhone 13 128GB (Renewed)", "condition differs: new, renewed"),
    ("en", "Apple iPhone 13", "Silicone Case for Apple iPhone 13", "one is an accessory"),
    ("en", "Spigen Case for iPhone 13", "Spigen Case for iPhone 14", "14"),
    ("en", "Samsung Galaxy S21 128GB", "Samsung Galaxy S21+ 128GB", "edition differs"),
    ("en", "Coca-Cola Can 330ml", "Coca-Cola Can 6 x 330ml", "quantity differs: 1, 6"),
    ("en", "Duracell AA Batteries 8 Pack", "Duracell AA Batteries 12 Pack", "quantity differs: 8, 12"),
    ("en", "Duracell AA Batteries 8 Pack", "Duracell AAA Batteries 8 Pack", "AA, AAA"),
    (
        "en",
        "Sony WH-1000XM5 Headphones",
        "Sony WH-1000XM4 Headphones",
        "model differs: WH-1000XM5, WH-1000XM4",
    ),
    ("en", "Pringles Paprika Crisps 185g", "Pringles Salt & Vinegar Crisps 185g", "differs"),
    ("en", "Nike Men's Pegasus 40 Running Shoes", "Nike Women's Pegasus 40 Running Shoes", "male, female"),
    ("en", "Acme Cotton T-Shirt Black Size M", "Acme Cotton T-Shirt Black Size XL", "size differs: M, XL"),
    ("en", "Acme Wool Rug 160 x 160 cm", "Acme Wool Rug 160 x 230 cm", "size differs"),
    ("en", "Heinz Tomato Ketchup 460g", "Hellmann's Tomato Ketchup 460g", "Heinz, Hellmann's"),
    ("en", "Coca-Cola 1.5L", "Coca-Cola Zero 1.5L", "edition differs: none, Zero"),
    ("en", "HP 305 Black Ink Cartridge", "HP 305XL Black Ink Cartridge", "305XL"),
    ("en", "Dove Shampoo 250ml", "Dove Shampoo 250ml Twin Pack", "quantity differs: 1, 2"),
    ("en", "Dove Shampoo 250ml", "Dove Conditioner 250ml", "product differs: shampoo, conditioner"),
    ("en", "Sony WH-1000XM5 Headphones", "Sony WH-1000XM5 Carrying Case", "one is an accessory"),
    ("en", "Acme mug", "", "a title is empty"),
    ("tr", "Pınar Çilekli Süt 200 ml", "Pınar Muzlu Süt 200 ml", "Çilekli, Muzlu"),
    ("tr", "Selpak Tuvalet Kağıdı 16'lı", "Selpak Tuvalet Kağıdı 32'li", "quantity differs: 16, 32"),
    ("vi", "Sữa tươi Vinamilk 180ml", "Sữa tươi Vinamilk 110ml", "size differs: 180 ml, 110 ml"),
    ("vi", "Điện thoại Samsung Galaxy A54", "Ốp lưng cho Samsung Galaxy A54", "one is an accessory"),
    ("en", "Acme Green Pesto 190g", "Acme Green Pesto with Truffles 190g", "differs: none, Truffles"),
    ("en", "Pesto", "Pesto with Walnuts", "differs: none, Walnuts"),
    ("en", "Hellmann's Mayonnaise 250ml", "Hellmann's Garlic Mayonnaise 250ml", "differs: none, Garlic"),
    ("en", "Acme Women Red Cotton Scarf", "Acme Women Burgundy Cotton Scarf", "Red, Burgundy"),
    ("en", "Acme Women Black Denim Shirt", "Acme Women Black Denim Skirt", "differs"),
    ("en", "Acme Men Blue Cotton Shirt", "Acme Men Blue Cotton T-Shirt", "T-Shirt"),
    ("en", "Acme Trailblazer Running Shoes", "Acme Trailblazer 2 Running Shoes", "differs: none, 2"),
    ("en", "Acme Vitamin A Serum 30ml", "Acme Vitamin C Serum 30ml", "Vitamin A, Vitamin C"),
    ("en", "Coca-Cola 2 L", "Coca-Cola 2 x 2 L", "quantity differs: 1, 2"),
    ("en", "Rainforest7 Girls Pink Shorts", "Rainforest7 Girls Pink Leggings", "differs"),
    ("en", "Acme 55 inch Smart TV 55KR7100PTA", "Acme 55 inch Smart TV 55NANO80SQB", "model differs"),
    ("tr", "Koska Tahin 350 g", "Koska Ballı Tahin 350 g", "differs: none, Ballı"),
    ("tr", "Elidor Şampuan 400 ml", "Elidor Şampuan 400 ml + Saç Kremi 200 ml", "differs"),
    ("tr", "Elidor Şampuan 400 ml", "Elidor Şampuan 400 ml + 400 ml", "differs"),
    ("vi", "Kẹo dừa Bến Tre 300g", "Kẹo dứa Bến Tre 300g", "dừa, dứa"),
    ("vi", "Pate Whiskas cho chó 85g", "Pate Whiskas cho mèo 85g", "cho chó, cho mèo"),
    ("vi", f"Tinh dầu oải hương An Nhiên {PRAISE}", f"Tinh dầu bạc hà An Nhiên {PRAISE}", "differs"),
    ("vi", f"Máy hút mùi Kaff KF-70B {GIFT}", f"Máy hút mùi Kaff TL-9031 {GIFT}", "model differs"),
    ("vi", "Máy hút mùi Kaff KF - 700H", "Máy hút mùi Kaff KF700T", "differs"),
    ("en", "Acme Strider Running Shoes UK 9", "Acme Strider Running Shoes UK 9.5", "differs"),
    ("en", "Google Pixel 8 128GB", "Google Pixel 8a 128GB", "8a"),
    ("en", "Apple iPhone 6 64GB Silver", "Apple iPhone 6s 64GB Silver", "6s"),
    ("en", "Acme Chicken Cat Food 400g", "Acme Chicken Dog Food 400g", "Cat, Dog"),
    ("en", "Acme Pads with Wings 14 Pack", "Acme Pads without Wings 14 Pack", "without"),
    ("en", "Acme Bio Laundry Liquid 1L", "Acme Non Bio Laundry Liquid 1L", "Non"),
    ("en", "Acme Semi Skimmed Milk 1L", "Acme Skimmed Milk 1L", "Semi Skimmed, Skimmed"),
    ("en", "Acme Banana Whey 1kg", "Acme Vanilla Whey 1kg", "Banana, Vanilla"),
    ("en", "Acme Chocolate Bar 18g", "Acme Chocolate Bar 18g x 18", "quantity differs: 1, 18"),
    ("en", "Acme Water 6 x 250 ml", "Acme Water 1.5 L, 6 Pack", "size differs"),
    ("en", "Acme Dry Size 4 Nappies 44 Pack", "Acme Dry Size 5 Nappies 44 Pack", "4, 5"),
    ("en", "Acme AF300 Air Fryer", "Silicone Liners for Acme AF300 Air Fryer", "one is an accessory"),
    ("en", "Acme WM2828 Washing Machine", "Acme WM2828 Washing Machine Door Seal", "Door Seal"),
    ("en", "N/A", "n/a", "a title is empty"),
]
LOOSELY_ALIKE = [
    ("en", "Acme Heritage Men Trousers", "Acme Men Heritage Brown Belt"),
    ("en", "Apricot", "Apricot Shower Gel"),
    ("tr", "Acme Acı Biber Sosu 300 g", "Acme Tatlı Biber Sosu 300 g"),
    ("vi", "Thắt lưng nam thời trang cao cấp 2024", "Kính mát thời trang nam cao cấp K2024"),
    ("vi", "Áo sơ mi nữ", "Áo sơ mi nữ tay phồng cổ vuông phong cách Hàn Quốc"),
    ("vi", "Balo nam chống nước đi học, đi làm", "Balo laptop nam nữ thời trang đi học giá rẻ BL07"),
]


@pytest.mark.parametrize(("lang", "left", "right"), SAME)
def test_the_same_product_in_other_words(lang, left, right):
    (found,) = shelftag.match([(left, right)], lang=lang)
    assert found["same"], found


@pytest.mark.xfail(reason="What follows “with” in only one title is as often a bundle or a variant.")
def test_a_built_in_part_makes_no_other_product():
    title = "Acme VC420 Cordless Vacuum"
    assert shelftag.match([(title, f"{title} with HEPA Filter for Pet Hair")])[0]["same"]


@pytest.mark.parametrize(("lang", "left", "right", "reason"), DIFFERENT)
def test_another_product_with_its_reason(lang, left, right, reason):
    (found,) = shelftag.match([(left, right)], lang=lang)
    assert not found["same"] and found["score"] < 0.3 and reason in found["reason"], found


@pytest.mark.parametrize(
    ("lang", "left", "right", "reason"),
    [
        ("tr", "Acme VC420 Kablosuz Süpürge", "Acme VC420 Süpürge Uyumlu Hortum", "accessory: Hortum"),
        ("vi", "Nồi cơm điện Acme CR-0631", "Lòng nồi dùng cho nồi cơm điện Acme CR-0631", "Lòng nồi"),
    ],
)
def test_a_spare_part_that_shares_the_model_code(lang, left, right, reason):
    # No rule is certain here: "Hose for VC420" is also how a shop words a "VC420 Hose".
    (found,) = shelftag.match([(left, right)], lang=lang)
    assert not found["same"] and reason in found["reason"], found


@pytest.mark.parametrize(("lang", "left", "right"), LOOSELY_ALIKE)
def test_common_words_make_no_match(lang, left, right):
    (found,) = shelftag.match([(left, right)], lang=lang)
    assert not found["same"], found


@pytest.mark.parametrize(("name", "detail"), [("Google Pixel 5", "5G"), ("Acme Easy Fry 4", "4L")])
def test_a_detail_with_the_model_number_in_it_is_no_other_edition(name, detail):
    (found,) = shelftag.match([(f"{name} Black", f"{name} {detail} Black")])
    assert found["score"] > 0.1 and "edition" not in found["reason"], found


def test_repeating_a_word_outvotes_no_rule():
    pairs = [("Acme mug 300 ml", "Acme mug 500 ml" + f" {word}" * 240) for word in ("a", "x", "new", "for")]
    assert all(found["score"] < 0.1 for found in shelftag.match(pairs))


def test_a_score_depends_on_neither_the_order_nor_the_other_pairs():
    pairs = [case[1:3] for case in SAME + DIFFERENT]
    together = [found["score"] for found in shelftag.match(pairs)]
    assert together == [shelftag.match([pair[::-1]])[0]["score"] for pair in pairs]


@pytest.mark.parametrize(
    ("ignore", "right"),
    [
        ("colour", "Apple iPhone 13 128GB Red"),
        (["Color", "condition"], "Apple iPhone 13 128GB Red Refurbished"),
        ("sizes", "Apple iPhone 13 256GB Blue"),
    ],
)
def test_ignore_lets_only_what_it_names_differ(ignore, right):
    left = "Apple iPhone 13 128GB Blue"
    found = shelftag.match([(left, right), (left, right.replace("13", "14"))], ignore=ignore)
    assert [row["same"] for row in found] == [True, False]


def test_ignoring_colour_keeps_a_word_that_only_looks_like_one():
    # "Đèn" is a lamp, and "đen" is black.
    pairs = [
        ("Quạt trần Acme có đèn", "Quạt trần Acme có hẹn giờ"),
        ("Quạt trần Acme đen", "Quạt trần Acme đỏ"),
    ]
    assert [row["same"] for row in shelftag.match(pairs, lang="vi", ignore="color")] == [False, True]


def test_valid_barcodes_decide_first():
    def side(title, barcode):
        return {"title": title, "barcode": barcode}

    found = shelftag.match(
        [
            (side("Acme mug", "0036000291452"), side("Kupa", 36000291452)),
            (side("Acme mug", "036000291452"), side("Acme mug", "4006381333931")),
            (side("Acme mug", "4006381333932"), side("Zenith kettle", "4006381333932")),
            (side("Acme mug", "0000000000000"), side("Zenith kettle", "0000000000000")),
            (side("Acme mug", "2001234567893"), side("Zenith kettle", "2001234567893")),
        ]
    )
    assert [row["same"] for row in found] == [True, False, False, False, False]
    assert found[1]["reason"] == "barcode differs: 0036000291452, 4006381333931"


def test_a_given_brand_counts():
    acme, zenith = ({"title": "Steel Kettle 1.7 l", "brand": brand} for brand in ("Acme", "Zenith"))
    other, same = shelftag.match([(acme, zenith), (acme, "Acme Steel Kettle 1.7L")])
    assert (other["reason"], same["same"]) == ("brand differs: Acme, Zenith", True)


def test_a_catalogue_gives_an_id_only_where_it_is_sure():
    catalogue = {1: "Apple iPhone 13 128GB Blue", 2: "Apple iPhone 13 256GB Blue", 3: "Heinz Ketchup 460g"}
    rows = ["iPhone 13 Apple 256 GB Blue", "Apple iPhone 13 Blue", "Apple iPhone 13 512GB Blue", "Tent", None]
    found = shelftag.match(rows, against=catalogue)
    assert [row["match"] for row in found] == [2, None, None, None, None]
    assert found[0]["runner_up"] == 1
    assert shelftag.match(rows[:1], against={})[0]["match"] is None


def test_an_unmatched_row_is_told_of_the_likest_product_if_any():
    catalogue = {1: "Acme Tomato Ketchup 460g", 2: "Acme Brown Sauce 700g", 3: "Bolt Steel Kettle"}
    near, far = shelftag.match(
        ["Acme Tomato Ketchup 700g", "Zenith Two Man Steel Pole Tent"], against=catalogue
    )
    assert (near["match"], near["runner_up"], near["reason"]) == (None, 1, "size differs: 700 g, 460 g")
    assert (far["runner_up"], far["reason"]) == (None, "nothing like it in the catalogue")


@pytest.mark.parametrize("variants", [("128GB", "256GB", "512GB"), ("Black", "White", "Blue", "Red")])
def test_a_title_fits_the_variants_that_it_leaves_open_about_equally(variants):
    scores = [row["score"] for row in shelftag.match(("Acme Tab 9", f"Acme Tab 9 {own}") for own in variants)]
    assert max(scores) - min(scores) < 0.1


def test_a_row_that_fits_two_products_gets_neither():
    title = "Sony WH-1000XM5 Wireless Headphones"
    (found,) = shelftag.match([title], against={"b": f"{title} Black", "s": f"{title} Silver"})
    assert found["match"] is None and found["reason"].startswith("fits two different products")


@pytest.mark.parametrize(
    ("items", "options", "message"),
    [
        (["Acme mug", "Acme cup"], {}, "is no pair"),
        ([(1, 2)], {}, "is no title"),
        ([], {"ignore": "smell"}, "can't be ignored"),
        ([], {"lang": "de"}, "No pipeline"),
        ([], {"model": __file__}, "is no matching model"),
        ([], {"train": [("a", "b", 1)]}, "at least 2 of each"),
        ([], {"train": [("a", "b", "maybe")]}, "is no label"),
    ],
)
def test_mistakes(items, options, message):
    with pytest.raises(ShelftagError, match=message):
        shelftag.match(items, **options)
