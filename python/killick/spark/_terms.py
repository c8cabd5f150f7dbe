"""Joins a column's words into stems and phrases, as `killick/vocabulary.h` describes."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame, functions

from killick import _core
from killick.spark import _session as session

SCHEMA = "form string, stem string, second_stem string, tokens double"


def _phrases(all_tokens: float, batches: Iterator[Any]) -> Iterator[Any]:
    for batch in batches:
        counts = (batch[name].to_pylist() for name in ("tokens", "of_first", "of_second"))
        passes = [*map(partial(_core.is_phrase, all_tokens=all_tokens), *counts)]
        yield batch.select(["form", "tokens"]).filter(pa.array(passes, pa.bool_()))


def candidates(forms: DataFrame, most: int, keep: session.Keeper) -> list[str]:
    """From rows of SCHEMA, the commonest form of each stem and of each phrase."""
    tokens = functions.sum("tokens").alias("tokens")
    rank = functions.struct(-functions.col("tokens"), "form")
    terms = (
        forms.groupBy("stem", "second_stem", "form")
        .agg(tokens)
        .groupBy("stem", "second_stem")
        .agg(functions.min_by("form", rank).alias("form"), tokens)
        .where(f"second_stem = '' or tokens >= {_core.LEAST_TIMES_OF_PHRASE}")
    )
    with keep(terms) as terms:
        total = terms.where("form = ''").select("tokens").first()
        stems = terms.where("form != '' and second_stem = ''")
        totals = stems.select("stem", "tokens")
        phrases = (
            terms.where("second_stem != ''")
            .join(totals.toDF("stem", "of_first"), "stem")
            .join(totals.toDF("second_stem", "of_second"), "second_stem")
            .mapInArrow(partial(_phrases, total[0] if total else 0), "form string, tokens double")
        )
        both = stems.select("form", "tokens").union(phrases)
        commonest = both.orderBy(functions.desc("tokens"), "form").limit(most)
        return [*session.to_arrow(commonest)["form"].to_pylist()]
