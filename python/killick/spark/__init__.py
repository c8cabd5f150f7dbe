"""Topic models in Spark ML pipelines. docs/guides/scale.md is the guide."""

try:
    from killick.spark._ml import TopicEstimator, TopicTransformer
except ModuleNotFoundError as error:
    if error.name != "pyspark":
        raise
    raise ModuleNotFoundError("killick.spark needs `pip install 'killick[spark]'`") from None

__all__ = ["TopicEstimator", "TopicTransformer"]
