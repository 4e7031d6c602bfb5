"""Which base models and trained files vistdesk uses. `python -m models.pin` prints a base model's entry."""

from dataclasses import dataclass


@dataclass(frozen=True)
class File:
    name: str
    size: int
    sha256: str


@dataclass(frozen=True)
class BaseModel:
    repo: str
    revision: str
    """The hub's commit that our own weights were trained on."""
    files: tuple[File, ...]
    """All that loading needs. The repositories also hold gigabytes of other formats."""

    @property
    def megabytes(self) -> int:
        return round(sum(file.size for file in self.files) / 1e6)


CAPTIONER = BaseModel(
    "HuggingFaceTB/SmolVLM-500M-Instruct",
    "753c1752602b5e739af7a7fa6947a635051897a3",
    (
        File("chat_template.json", 516, "12462caec000542ca1bb73cd0ba25aaf320d90335fc46731fa6a8355ea34bd26"),
        File("config.json", 7_339, "daacbbca6af3c34e50466c72aed2df4553a08084f6a0551d4ae420a241cb66c6"),
        File("generation_config.json", 136, "067a2a54e5f87162ecac6e0e911cc4665fc8f7f3324794ecbac0f76badb56636"),
        File("model.safetensors", 1_015_025_832, "d05b567eeaf534e83d375551f068ed57b5f52d37c657197f644af5ef9db091a2"),
        File("preprocessor_config.json", 486, "6cb6e36d6fcb88ca1502c4a26750715dc3e7dedddc9a8f17b27d8d167d1457e7"),
        File("processor_config.json", 68, "e7bff42da73ae9eec9042ef20e066e11f1ee20f025358ff79131e3c0fb549b46"),
        File("special_tokens_map.json", 1_069, "aa0ff906077086dfa9734a7f97f68c825877a48f9468807be65504495cdeef09"),
        File("tokenizer.json", 3_548_256, "5ece781dc8d2b2f3e2f289ca0ae50b17cfc27dd27bfe7971bb8241e0b964331a"),
        File("tokenizer_config.json", 28_336, "8a68fb58021bc3df79d70f3d5fa79d2e709083872be1f6965cc9bcd12f3ba66a"),
    ),
)
EMBEDDER = BaseModel(
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    (
        File("1_Pooling/config.json", 190, "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23"),
        File("config.json", 612, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"),
        File(
            "config_sentence_transformers.json", 116, "061ca9d39661d6c6d6de5ba27f79a1cd5770ea247f8d46412a68a498dc5ac9f3"
        ),
        File("model.safetensors", 90_868_376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"),
        File("modules.json", 349, "84e40c8e006c9b1d6c122e02cba9b02458120b5fb0c87b746c41e0207cf642cf"),
        File("sentence_bert_config.json", 53, "fc1993fde0a95c24ec6c022539d41cf6e2f7c9721e5415d6fb6897472a9cd4b7"),
        File("special_tokens_map.json", 112, "303df45a03609e4ead04bc3dc1536d0ab19b5358db685b6f3da123d05ec200e3"),
        File("tokenizer.json", 466_247, "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"),
        File("tokenizer_config.json", 350, "acb92769e8195aabd29b7b2137a9e6d6e25c476a4f15aa4355c233426c61576b"),
    ),
)
SIGLIP = BaseModel(
    "google/siglip2-base-patch16-224",
    "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    (
        File("config.json", 253, "fe8b5fe6d5734360678fd71c11c21e1ea3364bd8598d34295d9206335973ffd7"),
        File("model.safetensors", 1_500_800_904, "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b"),
        File("preprocessor_config.json", 394, "9b36b57ebaf20f09bf4c22100ccc21877ea6bfe5aead0c00c59f8af8ccefacfc"),
        File("special_tokens_map.json", 636, "baec30ea10906f16adb8c18af7a34023002c1746542612b8b41c9f09e1351351"),
        File("tokenizer.json", 34_363_039, "cb9140fae3ac5122c972d37adf83e1248471a38147ad76f8215c8872c6fd8322"),
        File("tokenizer_config.json", 47_164, "14afe629fe4959b9e0d51e1852b8d9f7ad074f90a1a7125a4fcdd17f06e78fc8"),
    ),
)
LANGUAGE = BaseModel(
    "HuggingFaceTB/SmolLM3-3B",
    "a07cc9a04f16550a088caea529712d1d335b0ac1",
    (
        File("config.json", 1_915, "c72b1031274ff4626e434d0019e88e95a767460135db9ee492eb80652b786af1"),
        File("generation_config.json", 182, "3458d62b3f9654f4bbe285223b0f4e5a1e67cae61c92bb6aeaadf04468bf9e01"),
        File(
            "model-00001-of-00002.safetensors",
            4_966_315_264,
            "e5eed4113a925264c33e3cdf76cd9f547c06a207ef2270914a7274a2bf685ffd",
        ),
        File(
            "model-00002-of-00002.safetensors",
            1_183_919_744,
            "6c3ad90646457295723e4da5ee8afac47006e20407b122df5174693dd8d68a43",
        ),
        File(
            "model.safetensors.index.json", 26_899, "e3a7254c086c4a78f95ad5864f435d165ffed1ed8998326ce5107b4423c15b76"
        ),
        File("special_tokens_map.json", 289, "12403efb970f069ba62ddf3b66166a27254be4a198166b61ad1ee604bd3a4515"),
        File("tokenizer.json", 17_208_819, "7b6a500b662a34eb3f0374db856ba4ad7de4c81040571d78dc0d357238930005"),
        File("tokenizer_config.json", 50_387, "59a64b39f05ee0acf7479bbccf99a44d9e481c1a4a494eb03838ae3c35eb29be"),
    ),
)
VOICE = BaseModel(
    "rhasspy/piper-voices",
    "787e2bde51f316fdd6727dbe37b765f37c766413",
    (
        File(
            "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
            63_531_379,
            "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22",
        ),
        File(
            "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx.json",
            4_972,
            "141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860",
        ),
    ),
)
"""Reads a film aloud, and is fetched for the first one."""
BASE_MODELS = (CAPTIONER, SIGLIP, LANGUAGE, EMBEDDER)

ADAPTER_WEIGHTS = "adapter_model.safetensors"
TRAINED = {
    "writer": (ADAPTER_WEIGHTS,),
    "ranker": ("weights.npy",),
    "pmi": ("counts.json.gz",),
    "graph": ("learned-cosine.safetensors", "learned-pmi.safetensors"),
    "knowledge": ("relations.json.gz",),
    "scorer": ("scorer.safetensors",),
}
"""The folders in `vistdesk.models`, with what was learnt. The first adapts LANGUAGE."""
