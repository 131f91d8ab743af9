"""A field's values as numbers: `4,5`, `25,000`, `1.234,5`, `45%`, `$12`, `1.2K`, `4 stars`."""

from dataclasses import dataclass

import polars as pl

_PARTS = (
    r"^(?<before>[^0-9]*?)(?<sign>[-+−]?)(?<currency>\p{Sc}? ?)"
    r"(?<digits>[.,]?[0-9]+(?:[.,][0-9]+|[ '’][0-9]{3})*(?:[eE][-+]?[0-9]+)?)(?<after>.*)$"
)
_MAGNITUDES = {"k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9}


@dataclass(frozen=True)
class Numbers:
    """The one reading of a whole column."""

    values: pl.Series
    """Null for a value that is no number."""
    unread: pl.Series
    """Whether a value has digits and yet is no number here, such as `18-24`, or is in doubt."""
    decimal_mark: str = "."
    unit: str = ""

    def typed(self, value: str) -> float | None:
        """A number from a condition. It may have the column's unit, and either decimal mark."""
        parts = _parts(pl.Series([value.strip()])).row(0, named=True)
        if parts["unit"] not in ("", self.unit) and not parts["magnitude"]:
            return None
        own = parts[self.decimal_mark]
        number = own if own is not None else parts["," if self.decimal_mark == "." else "."]
        return None if number is None else number * (parts["magnitude"] or 1)


def numbers_in(column: pl.Series) -> Numbers:
    plain = column.cast(pl.Float64, strict=False).fill_nan(None)
    values = column.drop_nulls().unique()
    if plain.count() == column.count() and not values.str.contains(r"\.[0-9]{3}$").any():
        return Numbers(plain, column.is_null() & False)
    parts = _parts(values).filter(pl.col("digits").is_not_null())
    parts, unit = _in_one_unit(parts)
    mark = _decimal_mark(parts)
    point, comma = pl.col("."), pl.col(",")
    # Without a mark for the column, each value counts that can be read in only one way.
    either = pl.when((point == comma).fill_null(True)).then(pl.coalesce(point, comma))
    read = parts.select((pl.col(mark) if mark else either) * pl.col("magnitude").fill_null(1))
    numbers = column.replace_strict(
        parts["value"], read.to_series(), default=None, return_dtype=pl.Float64
    )
    unread = (numbers.is_null() & column.str.contains(r"\d")).fill_null(False)
    return Numbers(numbers, unread, mark or ".", unit)


def _parts(values: pl.Series) -> pl.DataFrame:
    """Each value's digits, its unit, and its number with a decimal point and a decimal comma."""
    found = values.str.normalize("NFKC").str.extract_groups(_PARTS)
    parts = found.struct.unnest().with_columns(value=values)
    before, after, digits = pl.col("before"), pl.col("after").str.strip_chars(), pl.col("digits")
    # In "week-3" and "No.3" there is neither a minus nor a decimal mark.
    is_glued = before.str.contains(r"\w$")
    is_negative = pl.col("sign").is_in(["-", "−"]) & ~is_glued
    parts = parts.with_columns(
        digits=pl.when(is_glued).then(digits.str.strip_chars_start(".,")).otherwise(digits)
    )

    def number(mark: str, other: str) -> pl.Expr:
        # Groups are of three digits, or in India of two before the last.
        whole = rf"[0-9]*|[1-9][0-9]{{0,2}}(?:[{other}][0-9]{{2}})*(?:[{other} '’][0-9]{{3}})+"
        fits = digits.str.contains(rf"^(?:{whole})(?:[{mark}][0-9]+)?(?:[eE][-+]?[0-9]+)?$")
        bare = digits.str.replace_all(f"[{other} '’]", "").str.replace(",", ".", literal=True)
        size = pl.when(fits).then(bare).cast(pl.Float64, strict=False)
        return pl.when(is_negative).then(-size).otherwise(size).alias(mark)

    unit = pl.concat_str(before, "currency", after).str.to_lowercase()
    return parts.select(
        "value",
        "digits",
        number(".", ","),
        number(",", "."),
        unit=unit.str.replace_all(r"\s|s\b", ""),  # 1 star, 2 stars
        magnitude=after.replace_strict(_MAGNITUDES, default=None),
        scaled_unit=unit.str.head(-1).str.replace_all(r"\s", ""),
    )


def _in_one_unit(parts: pl.DataFrame) -> tuple[pl.DataFrame, str]:
    """The values that can be compared. A sign such as % may be left off, but not a word."""
    unit, is_scaled = pl.col("unit"), pl.col("magnitude").is_not_null()
    scaled = parts.with_columns(unit=pl.when(is_scaled).then("scaled_unit").otherwise(unit))
    units = scaled["unit"].unique()
    named = units.filter(units != "")
    if len(named) <= 1 and not named.str.contains(r"[^\p{Sc}%+]").any():
        return scaled, "".join(named)
    parts = parts.with_columns(magnitude=pl.lit(None, pl.Float64))
    if parts["unit"].n_unique() == 1:
        return parts, parts["unit"][0]
    return parts.filter(unit == ""), ""


def _decimal_mark(parts: pl.DataFrame) -> str | None:
    """None if the values contradict each other, or leave `1.234` in doubt."""
    point, comma, digits = parts["."], parts[","], parts["digits"]
    by_point, by_comma = (
        (one.is_not_null() & other.is_null()).any()
        for one, other in ((point, comma), (comma, point))
    )
    if by_point or by_comma:
        return None if by_point and by_comma else "." if by_point else ","
    dotted, whole = digits.filter(digits.str.contains(r"\.")), digits.str.contains(r"^[0-9]+$")
    if dotted.is_empty() or not whole.any():
        return "."
    # What writes 1.200 for 1.2 would write 950.000, and what writes 1200 groups no digits.
    if digits.str.contains(r"^[0-9]{4,}$").any():
        return "."
    return "," if dotted.str.ends_with("0").any() else None


def natural_keys(column: pl.Series) -> pl.Series:
    """Text that sorts with its numbers in order: `5-9` before `10-14`."""
    padded = column.str.replace_all("[0-9]+", "0" * 12 + "${0}")
    return padded.str.replace_all("0*([0-9]{12})", "${1}")
