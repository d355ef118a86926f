"""A tiny sentence-transformers model, whose vector for each word is planted."""

import numpy as np


def write_encoder(folder, planted):
    """Write a model that gives a text the mean of its words' vectors in the dict `planted`."""
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import StaticEmbedding
    from tokenizers import Tokenizer, models, pre_tokenizers

    ids = {word: n for n, word in enumerate(["[UNK]", *planted])}
    tokenizer = Tokenizer(models.WordLevel(ids, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    rows = np.float32(list(planted.values()))
    module = StaticEmbedding(tokenizer, np.vstack([rows.mean(axis=0), rows]))
    SentenceTransformer(modules=[module], device="cpu").save(str(folder), create_model_card=False)
    (folder / "README.md").write_text("---\nlicense: cc0-1.0\n---\n")
    return folder
