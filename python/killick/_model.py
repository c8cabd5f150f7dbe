"""`TopicModel`, whose methods hand their work to the layers below, and the ways to load one.

Methods that need SciPy, pyarrow or other slow imports load them when they are called.
"""

from __future__ import annotations

import copy
import inspect
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from killick import _core, _learning
from killick._analysis import diagnosis, quality
from killick._analysis.choice import Choice
from killick._analysis.diagnosis import Diagnosis
from killick._analysis.fitted import FittedModel
from killick._analysis.inference import INVERSE_DEFAULTS, Bound, Options, Request, certificate_of
from killick._base import checks
from killick._base.public import public
from killick._base.resources import PathName, Progress, Resources
from killick._base.tabular import html_table
from killick._core import KillickError
from killick._data import embedded, matrices, single_cells
from killick._interop import exports, imported, live, sklearn_protocol
from killick._io import output, output_kinds
from killick._learning import Parents, Settings, Vocabulary
from killick._results import (
    Boilerplate,
    Evaluation,
    Example,
    Inference,
    Inverse,
    Labels,
    LabelSummary,
    RemovedWord,
    Rows,
    Topic,
    TopicStability,
    Update,
    boilerplate_of,
    topics_of,
)
from killick._text import words
from killick._text.themes import Themes

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from killick._analysis.effects import Effects
    from killick._analysis.markers import Markers
    from killick._analysis.regression import Regression
    from killick._analysis.trends import Trends
    from killick._analysis.wording import Wording
    from killick._data.splitting import Split


@public
class TopicModel:
    """A topic model that is learned from anchor words, and is the same every time.

    A topic is a probability for each word, and each document is a mixture of topics. An anchor is a
    word that belongs almost entirely to one topic. The fit finds an anchor for each topic, works
    out the topics from how words occur with the anchors, and then refines them. It needs no random
    seed and no prior. The same documents and settings give the same model, whatever the number of
    threads or the memory.

    The model works in scikit-learn's pipelines and searches, and can be cloned and pickled. Bad
    input raises `KillickError`, and a doubtful result gives a `KillickWarning`. Long work releases
    the GIL and stops on Ctrl-C.

    Parameters
    ----------
    n_components : int or "auto", default=20
        The number of topics, k. With "auto", the fit first chooses it as `choose_k` does.
    n_parents : int, "auto", "default" or None, default="default"
        The number of parents, which group the topics and change none of them. With "auto" it is
        chosen, and with None the model is flat. By default there are parents only if the number of
        topics was chosen and came to more than 20.
    themes : mapping of str to str or list of str, optional
        Topics that you name and seed with words, such as `{"Login": ["login", "password"]}`. Each
        learns its other words from the documents that hold its seeds. Themes count among the k
        topics. With an encoder, a theme whose seeds are None is found by what its name means, and a
        list of such names will do.
    encoder : str, path or object, optional
        Makes an embedding of each text, so that topics go by meaning as well as by words. It is a
        model's name on Hugging Face, such as "Xenova/all-MiniLM-L6-v2", or a folder with its files,
        which both need the extra `killick[embeddings]`. Or it is any object whose `encode` turns a
        list of texts into an array.
    refine : bool, default=True
        Whether to refine the topics that the anchors give. Leaving that out is faster, and worse on
        real text.
    recovery : {"simplex", "algebraic"}, default="simplex"
        How topics are worked out from the anchors. "simplex" writes each word as the nearest
        mixture of the anchors. "algebraic" inverts a matrix, as the 2012 paper does, and needs far
        more documents.
    tolerance : float, default=0.02
        Refinement ends when a pass over the documents moves less than this share of the tokens to
        other topics. The share is smaller with fewer than 20 topics, and a little larger with
        more.
    max_passes : int, default=50
        Refinement ends after this many passes in any case, with a warning.
    language : str or list of str, default="auto"
        The languages of the text, by name or code, such as "german" or "de". They decide the stop
        words and the stemmer. By default they are detected.
    stop_words : str, list of str or None, default="auto"
        The words to leave out. With "auto", each document loses the function words of its own
        language. You can instead name one language, give a list to use in their place, or keep them
        all with None.
    extra_stop_words : list of str, optional
        Further words to leave out, such as people's names. A saved or pickled model holds only
        their hashes.
    clean : bool, default=True
        Whether to leave out of raw text what is not its words: HTML, Markdown's marks, links,
        @handles, mail headers, quoted replies, signatures, the times and senders of a chat log, and
        boilerplate. E-mail addresses are left out either way.
    stem : bool, default=False
        Whether to count all words with one stem as the commonest of them, so that "army" and
        "armies" are one word.
    phrases : bool, default=False
        Whether to make one word of two that often stand side by side, such as "social security".
    min_documents : int, optional
        Words that are in fewer documents are left out. The default is 5, and is lower for under
        2,500 documents.
    max_document_share : float, optional
        Words that are in more than this share of the documents are left out. By default, common
        words stay, but for the function words of a language that has no stop list.
    max_words : int, default=100_000
        The largest size of the vocabulary. The most frequent words are kept.
    memory : str or int, optional
        The most memory to use, such as "512M" or "4G", or a number of bytes. It does not cover data
        that you hold yourself. Documents that do not fit go to temporary files. The default is 80%
        of the machine's or the container's memory.
    work_dir : str or path, optional
        The folder for those temporary files. The default is the system's.
    checkpoints : str or path, optional
        A folder in which every pass is saved until the fit ends. A fit that was stopped then
        resumes from there, and gives the same model.
    folds_per_round : {1, 2, 4}, default=1
        Refinement takes the documents in folds, and updates the topics after this many. More need
        less memory, and fewer rounds on Spark, but give slightly different topics.
    tuning : mapping of str to float, optional
        Changes to the learner's tuned numbers, such as `{"momentum": 0.5}`, for people who study
        the method. The C++ header `killick/tuning.h` names and explains them all.
    n_jobs : int or None, default=-1
        The number of threads. -1 is one for each processor that the process may use, -2 is one
        fewer, and None is 1.
    progress : callable, optional
        It is called with the name of a stage and the fraction of it that is done. It may raise an
        exception to cancel the work.

    Attributes
    ----------
    languages_ : list of str
        The languages of the text. It is set only by a fit to text.
    choice_ : Choice
        The score of each number of topics. It is set only by a fit with `n_components="auto"`.
    n_features_in_ : int
        The number of columns. It is set only by a fit to counts.
    feature_names_in_ : ndarray of str
        The names of the columns. It is set only by a fit to a data frame of counts.

    See Also
    --------
    load : Opens a saved model.
    choose_k : Compares numbers of topics.

    References
    ----------
    Arora, Ge and Moitra, "Learning Topic Models: Going beyond SVD", 2012.

    Arora, Ge, Koehler, Ma and Moitra, "Provable Algorithms for Inference in Topic Models", 2016.

    Examples
    --------
    >>> import itertools
    >>> import killick
    >>> fruit = ["apple", "pear", "plum", "cherry", "grape", "melon", "peach", "lemon"]
    >>> travel = ["bus", "train", "tram", "ferry", "taxi", "plane", "coach", "bicycle"]
    >>> texts = [
    ...     " ".join(words)
    ...     for subject in (fruit, travel)
    ...     for words in itertools.combinations(subject, 5)
    ... ]
    >>> model = killick.TopicModel(n_components=2).fit(texts)
    >>> sorted(sorted(topic.words)[:3] for topic in model.topics(top=8))
    [['apple', 'cherry', 'grape'], ['bicycle', 'bus', 'coach']]
    >>> model.transform(["We took the train, and then a bus."]).shape
    (1, 2)
    """

    languages_: list[str]
    feature_names_in_: NDArray[np.object_]
    n_features_in_: int
    choice_: Choice
    _state: FittedModel
    _removed_words: _core.RemovedWords | None = None

    def __init__(
        self,
        n_components: int | Literal["auto"] = 20,
        *,
        n_parents: Parents = "default",
        themes: Themes | None = None,
        encoder: Any = None,
        refine: bool = True,
        recovery: Literal["simplex", "algebraic"] = "simplex",
        tolerance: float = _core.DEFAULT_OPTIONS["tolerance"],
        max_passes: int = _core.DEFAULT_OPTIONS["max_passes"],
        language: str | Sequence[str] = "auto",
        stop_words: str | Iterable[str] | words.HiddenWords | None = "auto",
        extra_stop_words: Iterable[str] | words.HiddenWords | None = None,
        clean: bool = True,
        stem: bool = False,
        phrases: bool = False,
        min_documents: int | None = None,
        max_document_share: float | None = None,
        max_words: int = _core.DEFAULT_MAX_WORDS,
        memory: int | str | None = None,
        work_dir: PathName | None = None,
        checkpoints: PathName | None = None,
        folds_per_round: int = 1,
        tuning: Mapping[str, float] | None = None,
        n_jobs: int | None = -1,
        progress: Progress | None = None,
    ) -> None:
        self.n_components = n_components
        self.n_parents = n_parents
        self.themes = themes
        self.encoder = encoder
        self.refine = refine
        self.recovery = recovery
        self.tolerance = tolerance
        self.max_passes = max_passes
        self.language = language
        self.stop_words = stop_words
        self.extra_stop_words = extra_stop_words
        self.clean = clean
        self.stem = stem
        self.phrases = phrases
        self.min_documents = min_documents
        self.max_document_share = max_document_share
        self.max_words = max_words
        self.memory = memory
        self.work_dir = work_dir
        self.checkpoints = checkpoints
        self.folds_per_round = folds_per_round
        self.tuning = tuning
        self.n_jobs = n_jobs
        self.progress = progress

    # Learning

    def fit(
        self,
        data: Any,
        y: object = None,
        *,
        vocabulary: Vocabulary = None,
        layer: str | None = None,
        embeddings: Any = None,
    ) -> Self:
        """Learn topics from documents, in place of any that the model had.

        Parameters
        ----------
        data : texts, lists of tokens or counts
            The documents, in one of these forms:

            - Any iterable of strings, such as a list, a generator, or a pandas, Polars or Arrow
              column. None and NaN are empty documents.
            - The same with a list of tokens for each document. Tokens keep their spelling.
            - A documents × words matrix of counts from SciPy, NumPy or pandas, or gensim's bags of
              words. The columns are kept as they are given, and one that no document uses gets
              probability 0.
            - An AnnData of raw counts, in memory or backed.
            - A `Corpus`, or what `read_documents`, `read_counts` or `split_documents` returns.
        y : None
            Ignored. It is there for scikit-learn's pipelines.
        vocabulary : sequence of str or mapping, optional
            The word of each column, when the data are counts. A mapping may lead from words to
            columns, as scikit-learn's `vocabulary_` does, or from columns to words. A model of
            counts can read text only if it has a vocabulary.
        layer : str, optional
            For an AnnData, the layer that has the raw counts, or "raw". The default is X.
        embeddings : array of shape (documents, dimensions), optional
            A sentence embedding of each document, so that topics go by meaning as well as by words.

        Returns
        -------
        TopicModel
            This model.

        Examples
        --------
        >>> import killick
        >>> counts = killick.simulate(killick.planted_model(topics=3, words=50), 500).counts
        >>> killick.TopicModel(3).fit(counts).components_.shape
        (3, 50)
        """
        self._fit(self._with(data, embeddings, layer), vocabulary)
        return self

    def fit_transform(
        self,
        data: Any,
        y: object = None,
        *,
        vocabulary: Vocabulary = None,
        layer: str | None = None,
        embeddings: Any = None,
    ) -> NDArray[np.float64]:
        """Learn topics, and estimate their proportions in the same documents.

        The documents are read once, so they may come from a generator.

        Parameters
        ----------
        data : texts, lists of tokens or counts
            The documents, in any form that `fit` takes.
        y : None
            Ignored. It is there for scikit-learn's pipelines.
        vocabulary : sequence of str or mapping, optional
            The word of each column, when the data are counts. A mapping may lead from words to
            columns, as scikit-learn's `vocabulary_` does, or from columns to words.
        layer : str, optional
            For an AnnData, the layer that has the raw counts, or "raw". The default is X.
        embeddings : array of shape (documents, dimensions), optional
            A sentence embedding of each document, so that topics go by meaning as well as by words.

        Returns
        -------
        ndarray of shape (documents, topics)
            The proportions. Each row sums to 1.
        """
        documents = self._fit(self._with(data, embeddings, layer), vocabulary)
        return self._as_output(self._fitted.infer(documents).proportions, data)

    def update(
        self,
        data: Any,
        *,
        vocabulary: Vocabulary = None,
        new_topics: int | Literal["auto"] = "auto",
        half_life: float | None = None,
        layer: str | None = None,
        embeddings: Any = None,
    ) -> Update:
        """Add documents to the model, without needing the old ones.

        The topics keep their ids, names, seeds and edits. New words enter once they pass the
        model's own limits, and take the last columns. A subject that is clearly new gets a topic,
        with a new id and a name. A model from another tool cannot be updated.

        Parameters
        ----------
        data : texts, lists of tokens or counts
            The new documents. Counts without a vocabulary must have the model's columns.
        vocabulary : sequence of str or mapping, optional
            The word of each column, when the data are counts. A mapping may lead from words to
            columns, as scikit-learn's `vocabulary_` does, or from columns to words.
        new_topics : int or "auto", default="auto"
            The most topics to add. With 0 their number stays as it is.
        half_life : float, optional
            Lets the earlier documents fade. They lose half of their weight for every so many
            documents that are added. By default nothing is forgotten.
        layer : str, optional
            For an AnnData, the layer that has the raw counts, or "raw". The default is X.
        embeddings : array of shape (documents, dimensions), optional
            A row for each document, if the model was fitted with embeddings and has no encoder.

        Returns
        -------
        Update
            How each topic changed, which topics and words are new, and what no topic explained.

        Examples
        --------
        >>> import killick
        >>> counts = killick.simulate(killick.planted_model(topics=3, words=50), 600).counts
        >>> model = killick.TopicModel(3).fit(counts[:500])
        >>> model.update(counts[500:]).documents
        100
        """
        core, changes = _learning.update(
            self._editable.core,
            self._with(data, embeddings, layer),
            vocabulary,
            self._settings(),
            new_topics,
            half_life,
        )
        self._adopt(core)
        if hasattr(self, "n_features_in_") and self.n_features_in_ != core.word_count:
            self.n_features_in_ = core.word_count
            self._forget("feature_names_in_")
        return changes

    def partial_fit(
        self, data: Any, y: object = None, *, vocabulary: Vocabulary = None, embeddings: Any = None
    ) -> Self:
        """Call `fit` if the model has no topics yet, and otherwise `update` with no new topics.

        So the columns of `transform` stay the same. A warning says if there is a new subject.

        Parameters
        ----------
        data : texts, lists of tokens or counts
            The documents, in any form that `fit` takes.
        y : None
            Ignored. It is there for scikit-learn's pipelines.
        vocabulary : sequence of str or mapping, optional
            The word of each column, when the data are counts. A mapping may lead from words to
            columns, as scikit-learn's `vocabulary_` does, or from columns to words.
        embeddings : array of shape (documents, dimensions), optional
            A row for each document, if the model was fitted with embeddings and has no encoder.

        Returns
        -------
        TopicModel
            This model.
        """
        if not self.__sklearn_is_fitted__():
            return self.fit(data, vocabulary=vocabulary, embeddings=embeddings)
        self.update(data, vocabulary=vocabulary, embeddings=embeddings, new_topics=0)
        return self

    # The topics

    def topics(self, top: int = 10) -> Rows[Topic]:
        """List the topics, with their best words.

        Parameters
        ----------
        top : int, default=10
            The number of words for each topic.

        Returns
        -------
        list of Topic
            One for each row of `components_`, in that order.

        Examples
        --------
        >>> import killick
        >>> words = ["apple", "pear", "bus", "train"]
        >>> model = killick.TopicModel.from_topics([[3, 2, 0, 0], [0, 0, 3, 2]], words)
        >>> [(topic.id, topic.words) for topic in model.topics(top=2)]
        [(0, ['apple', 'pear']), (1, ['bus', 'train'])]
        """
        return Rows(Topic, topics_of(self._model, checks.whole("top", top, 1)))

    def parent_level(self) -> TopicModel:
        """Get a view of the model whose topics are its parents.

        Every method that only reads a model works on it, such as `topics`, `transform`, `label`,
        `effects` and `export`. A parent's share of anything is the sum of its children's. Edit,
        update and save the model itself.

        Returns
        -------
        TopicModel
            The view. It does not follow later changes to the model.

        Examples
        --------
        >>> import killick
        >>> counts = killick.simulate(killick.planted_model(topics=6, words=100), 900).counts
        >>> model = killick.TopicModel(6, n_parents=2).fit(counts)
        >>> model.parent_level().transform(counts).shape
        (900, 2)
        """
        view = copy.copy(self)
        view._state = self._fitted.parent_level().using(Resources())
        return view

    def examples(
        self,
        data: Any,
        topic: int | str,
        n: int = 5,
        *,
        text: str | None = None,
        split: Split | None = None,
        embeddings: Any = None,
    ) -> Rows[Example]:
        """Find the documents that show a topic best, varied and without near copies.

        Parameters
        ----------
        data : texts, lists of tokens, counts or data frame
            The documents, in any form that `fit` takes, or a data frame with `text`.
        topic : int or str
            The id or name of a topic or a parent.
        n : int, default=5
            The most examples.
        text : str, optional
            The name of the column of text, when `data` is a data frame.
        split : "paragraphs" or int, optional
            Cuts each document into paragraphs, or into windows of this many words, and gives those.
        embeddings : array of shape (documents, dimensions), optional
            A row for each document, if the model was fitted with embeddings and has no encoder.

        Returns
        -------
        list of Example
            The best first.

        Examples
        --------
        >>> import killick
        >>> words = ["apple", "pear", "bus", "train"]
        >>> model = killick.TopicModel.from_topics([[3, 2, 0, 0], [0, 0, 3, 2]], words)
        >>> model.examples(["An apple", "A bus or a train"], 1, n=1)[0].text
        'A bus or a train'
        """
        from killick._analysis import collection, examples

        id_ = self._fitted.id_at_either_level(topic)
        documents = collection.gather(self._with(data, embeddings), text=text, split=split)
        found = examples.of_topics(self._fitted, documents, [id_], n)[id_]
        sources = documents.sources if split else None
        if sources:
            found = [one._replace(index=sources[one.index]) for one in found]
        return Rows(Example, found)

    def name_with(
        self,
        function: Callable[[list[str], list[str]], str | None],
        data: Any = None,
        n: int = 5,
        *,
        text: str | None = None,
        embeddings: Any = None,
    ) -> Self:
        """Name the topics and parents with a function of your own, such as a language model.

        killick itself calls no service. Themes keep their names, and any other name is replaced. If
        the function fails, no name changes.

        Parameters
        ----------
        function : callable
            It gets a list of a topic's 15 top words and a list of its examples, and returns a name,
            or None to keep the present one. Of long documents, the examples are passages. Their
            e-mail addresses and phone, card and account numbers are masked, but people's names and
            links are not.
        data : texts, lists of tokens, counts or data frame, optional
            The documents to take the examples from. A model holds none, so without these the list
            of examples is empty.
        n : int, default=5
            The most examples for each topic.
        text : str, optional
            The name of the column of text, when `data` is a data frame.
        embeddings : array of shape (documents, dimensions), optional
            A row for each document, if the model was fitted with embeddings and has no encoder.

        Returns
        -------
        TopicModel
            This model.

        Examples
        --------
        >>> import killick
        >>> words = ["apple", "pear", "bus", "train"]
        >>> model = killick.TopicModel.from_topics([[3, 2, 0, 0], [0, 0, 3, 2]], words)
        >>> model.name_with(lambda words, examples: words[0].upper()).topic_names_
        ['APPLE', 'BUS']
        """
        from killick._analysis import collection
        from killick._report import naming

        documents = (
            None if data is None else collection.gather(self._with(data, embeddings), text=text)
        )
        return self._adopt(naming.named_with(self._editable, function, documents, n))

    def rename(self, topic: int | str, name: str) -> Self:
        """Give a topic or a parent a name.

        Parameters
        ----------
        topic : int or str
            The topic's id or its present name.
        name : str
            Any one line of text that no other topic has, except "Unassigned".

        Returns
        -------
        TopicModel
            This model.

        Examples
        --------
        >>> import killick
        >>> words = ["apple", "pear", "bus", "train"]
        >>> model = killick.TopicModel.from_topics([[3, 2, 0, 0], [0, 0, 3, 2]], words)
        >>> model.rename(0, "Fruit").rename(1, "Travel").topic_names_
        ['Fruit', 'Travel']
        """
        if not isinstance(name, str):
            raise KillickError(f"a topic's name must be text, not {name!r}")
        edited = self._editable.core.copy()
        edited.rename(self._fitted.id_at_either_level(topic), name.strip())
        return self._adopt(edited)

    def merge(self, *topics: int | str) -> Self:
        """Make one topic of several. The other topics keep their ids and names.

        Parameters
        ----------
        *topics : int or str
            Their ids or names. The first keeps its id, name and anchor, and becomes the mixture of
            them all, weighted by their shares. If they are parents, the first takes all the topics.

        Returns
        -------
        TopicModel
            This model.
        """
        edited = self._editable.core.copy()
        edited.merge([*map(self._fitted.id_at_either_level, topics)])
        return self._adopt(edited)

    def drop(self, *topics: int | str) -> Self:
        """Remove topics from every output. The other topics keep their ids and names.

        A dropped topic still accounts for its own words, so that they cannot distort the other
        topics. Proportions become shares of what remains, and a document that is mostly about a
        dropped topic is labelled "Unassigned".

        Parameters
        ----------
        *topics : int or str
            Their ids or names. A parent stands for all of its topics.

        Returns
        -------
        TopicModel
            This model.
        """
        edited = self._editable.core.copy()
        edited.drop([*map(self._fitted.id_at_either_level, topics)])
        return self._adopt(edited)

    def move(self, topic: int | str, parent: int | str) -> Self:
        """Put a topic under another parent.

        Parameters
        ----------
        topic : int or str
            The topic's id or name. It must not be its parent's only topic.
        parent : int or str
            The id or name of its new parent.

        Returns
        -------
        TopicModel
            This model.
        """
        model = self._editable
        edited = model.core.copy()
        edited.move(model.id_at_either_level(topic), model.id_of_parent(parent))
        return self._adopt(edited)

    def split(
        self, topic: int | str, data: Any, n_components: int | Literal["auto"] = "auto"
    ) -> Self:
        """Divide a topic into several, by the documents that are mainly about it.

        The parts come last, with new ids and names and the topic's parent. Together they are the
        old topic, and every other topic stays as it is.

        Parameters
        ----------
        topic : int or str
            The topic's id or name.
        data : texts, lists of tokens or counts
            The documents, such as those of the fit. Each part needs ten that are about the topic.
        n_components : int or "auto", default="auto"
            The number of parts. With "auto" it is chosen, from 2 to 10.

        Returns
        -------
        TopicModel
            This model.
        """
        return self._adopt(_learning.split(self._editable, topic, data, n_components)[0])

    def inherit(self, earlier: TopicModel) -> list[Topic]:
        """Take the ids and names of an earlier model's topics, after a refit.

        The topics of the two models are paired one to one. A topic whose similarity to its partner
        is at least 0.5 takes the partner's id and name, and is dropped if the partner was. Any
        other topic gets an id that was never used. Seeds and merges are not carried over.

        Parameters
        ----------
        earlier : TopicModel
            The earlier model, which is not changed.

        Returns
        -------
        list of Topic
            The earlier topics that have no successor.
        """
        edited = self._editable.core.copy()
        lost = _core.inherit(edited, earlier._model, self._fitted.workers())
        self._adopt(edited)
        return [topic for topic in earlier.topics() if topic.id in lost]

    # The topics of documents

    def transform(
        self,
        data: Any,
        method: str = "auto",
        *,
        layer: str | None = None,
        embeddings: Any = None,
        **options: Unpack[Options],
    ) -> NDArray[np.float64]:
        """Estimate how much of each topic is in each document.

        Parameters
        ----------
        data : texts, lists of tokens or counts
            The documents, in any form that `fit` takes. Counts must have the model's columns.
        method : str, default="auto"
            The estimator. `infer` describes each.
        layer : str, optional
            For an AnnData, the layer that has the raw counts, or "raw". The default is X.
        embeddings : array of shape (documents, dimensions), optional
            A row for each document, if the model was fitted with embeddings and has no encoder.
        **options
            The estimator's options, which `infer` lists.

        Returns
        -------
        ndarray of shape (documents, topics)
            The proportions. Each row sums to 1, and a document with no known word gets the model's
            `shares_`. After `set_output` it is a data frame.

        Examples
        --------
        >>> import killick
        >>> words = ["apple", "pear", "bus", "train"]
        >>> model = killick.TopicModel.from_topics([[3, 2, 0, 0], [0, 0, 3, 2]], words)
        >>> texts = ["An apple and a pear on the train", "The bus"]
        >>> model.transform(texts, method="mle").round(2).tolist()
        [[0.67, 0.33], [0.0, 1.0]]
        """
        if method == "auto" and not options:
            return self._as_output(
                self._fitted.proportions(self._with(data, embeddings, layer)), data
            )
        return self._as_output(
            self.infer(data, method, layer=layer, embeddings=embeddings, **options).proportions,
            data,
        )

    def infer(
        self,
        data: Any,
        method: str = "auto",
        *,
        confidence: float | None = None,
        standard_errors: bool = False,
        layer: str | None = None,
        embeddings: Any = None,
        **options: Unpack[Options],
    ) -> Inference:
        """Estimate topic proportions, with each document's status and optional intervals.

        Parameters
        ----------
        data : texts, lists of tokens or counts
            The documents, in any form that `fit` takes. Counts must have the model's columns.
        method : str, default="auto"
            The estimator. Use "auto" unless you have a reason.

            - "auto" is collapsed variational inference with the model's prior. For a model from
              gensim or scikit-learn, it is "variational".
            - "tli" is the 2016 paper's thresholded linear inverse, which multiplies the counts by
              the matrix that `inverse` finds.
            - "linear" uses the unbiased inverse that has the least variance for an evenly mixed
              document, and "pseudoinverse" uses the pseudoinverse.
            - "mle" is maximum likelihood, and "tli-mle" is the same over the topics that "tli"
              keeps.
            - "map" climbs the Dirichlet posterior from the "tli" estimate.
            - "variational" is mean-field inference, as in gensim and scikit-learn.
            - "gibbs" is the posterior mean from collapsed Gibbs sampling. It needs whole counts.
        confidence : float, optional
            Adds intervals that hold with this probability, such as 0.95. `bounds` describes them.
        standard_errors : bool, default=False
            Whether to add standard errors. They assume that a document's words are independent
            draws from these topics, so they are too small for short documents and for real text
            that repeats its words. They are slow, and are refused for the three linear methods.
        layer : str, optional
            For an AnnData, the layer that has the raw counts, or "raw". The default is X.
        embeddings : array of shape (documents, dimensions), optional
            A row for each document, if the model was fitted with embeddings and has no encoder.
        **options
            Giving an option to a method that has no use for it is an error.

            - `bound`, for intervals: "repeats" (the default) or "theorem", as in `bounds`.
            - `delta`, for intervals, "tli", "tli-mle" and "map": the bias allowed to the inverse.
              The default is 0.
            - `threshold`, for the linear methods, "tli-mle" and "map": how small an estimate is set
              to 0. "theorem" is the paper's threshold, "practical" (the default) is lower, and
              "none" keeps every estimate.
            - `top`, for the same methods: keep this many topics, in place of a threshold.
            - `normalise`, for the linear methods: whether to remove negative estimates and scale
              each row to sum to 1. The default is True.
            - `tolerance` and `max_iterations`, for "mle", "tli-mle" and "map": the search stops
              when no direction gains this much log-likelihood for each token (1e-7), or after this
              many steps (2,000).
            - `seed`, `burn_in` and `samples`, for "gibbs": the random seed (0), the sweeps that are
              discarded (200) and the sweeps that are averaged (1,000).

        Returns
        -------
        Inference
            The proportions, and what else is known of each document.

        Examples
        --------
        >>> import killick
        >>> words = ["apple", "pear", "bus", "train"]
        >>> model = killick.TopicModel.from_topics([[3, 2, 0, 0], [0, 0, 3, 2]], words)
        >>> model.infer(["An apple", "", "Zebras"]).status
        ['ok', 'empty', 'no_known_words']
        """
        request = Request(method, confidence, standard_errors, **options)
        return self._fitted.infer(self._with(data, embeddings, layer), request)

    def bounds(
        self, data: Any, confidence: float = 0.95, *, delta: float = 0.0, bound: Bound = "repeats"
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Give an interval for each topic's share of each document.

        A topic whose interval excludes 0 is certainly present, but one whose interval includes 0
        may be present too. Below about 50 words, the intervals say almost nothing.

        Parameters
        ----------
        data : texts, lists of tokens or counts
            The documents, in any form that `fit` takes. Counts must have the model's columns.
        confidence : float, default=0.95
            The probability that all of one document's true shares lie within their intervals. The
            error of the topics themselves is not counted.
        delta : float, default=0.0
            The bias allowed to the inverse. Topics that are nearly mixtures of other topics need it
            to be above 0.
        bound : {"repeats", "theorem"}, default="repeats"
            "repeats" allows for words that come in bursts, as they do in real text. "theorem" is
            the 2016 paper's narrower bound, which holds only if every token is an independent draw.

        Returns
        -------
        low : ndarray of shape (documents, topics)
            The lower ends.
        high : ndarray of shape (documents, topics)
            The upper ends.

        Examples
        --------
        >>> import killick
        >>> words = ["apple", "pear", "bus", "train"]
        >>> model = killick.TopicModel.from_topics([[3, 2, 0, 0], [0, 0, 3, 2]], words)
        >>> low, high = model.bounds([[60, 40, 0, 0]])
        >>> (low > 0).tolist()
        [[True, False]]
        """
        confidence = checks.chance("confidence", confidence)
        result = self.infer(data, "tli", confidence=confidence, delta=delta, bound=bound)
        assert result.low is not None
        assert result.high is not None
        return result.low, result.high

    def label(
        self,
        data: Any,
        *,
        min_evidence: float = _core.DEFAULT_MIN_EVIDENCE,
        layer: str | None = None,
        embeddings: Any = None,
    ) -> Labels:
        """Give each document one theme, with the words that show it.

        A document's theme is the topic that it is mainly about. Among topics whose shares are too
        close to call, it is the one with the most evidence, which comes from words that point to
        that topic alone. A document that is unlike those that the model learned from gets no theme,
        and the status "off_topic".

        Parameters
        ----------
        data : texts, lists of tokens or counts
            The documents, in any form that `fit` takes. Counts must have the model's columns.
        min_evidence : float, default=0.35
            A document is `too_mixed` if its theme has less than this share of its evidence, and no
            more than half of its words.
        layer : str, optional
            For an AnnData, the layer that has the raw counts, or "raw". The default is X.
        embeddings : array of shape (documents, dimensions), optional
            A row for each document, if the model was fitted with embeddings and has no encoder.

        Returns
        -------
        Labels
            A list with a `Label` for each document, in order. `pandas.DataFrame` makes a table of
            it, and its `summary` says what share of the documents the model does not explain.

        Examples
        --------
        >>> import killick
        >>> words = ["apple", "pear", "bus", "train"]
        >>> model = killick.TopicModel.from_topics([[3, 2, 0, 0], [0, 0, 3, 2]], words)
        >>> label = model.rename(1, "Travel").label(["The bus was late again"])[0]
        >>> label.theme, label.evidence, label.status
        ('Travel', ['bus'], 'ok')
        """
        from killick._analysis import labels

        found = labels.label(self._fitted, self._with(data, embeddings, layer), min_evidence)
        if hasattr(data, "iloc"):
            found._index = data.index
        return found

    def annotate(
        self,
        frame: Any,
        text: str | None = None,
        *,
        min_evidence: float | None = None,
        layer: str | None = None,
        embeddings: Any = None,
    ) -> Any:
        """Add each row's theme to a data frame or an AnnData.

        Parameters
        ----------
        frame : data frame or AnnData
            A data frame of pandas or Polars, an Arrow table, or an AnnData.
        text : str, optional
            The frame's column of text. The default is the one named text.
        min_evidence : float, optional
            As in `label`. For an AnnData the default is 0, since nearly every cell is a mixture.
        layer : str, optional
            For an AnnData, the layer that has the raw counts, or "raw". The default is X.
        embeddings : array of shape (documents, dimensions), optional
            A row for each document, if the model was fitted with embeddings and has no encoder.

        Returns
        -------
        data frame or AnnData
            A new frame of the same kind and with the same index, which also has the columns that
            `label_table` adds. An AnnData is changed in place, as scanpy's tools change it. It gets
            ``obs["theme"]``, the proportions in ``obsm["X_killick"]`` and the topics in
            ``varm["killick_topics"]``. If a column's name is taken, ours begins with ``killick_``.
        """
        from killick._analysis import annotation

        source = embedded.source_of(embeddings, self.encoder)
        if cells := single_cells.cells_in(single_cells.in_layer(frame, layer)):
            return annotation.of_cells(self._fitted, cells, source, min_evidence or 0)
        least = _core.DEFAULT_MIN_EVIDENCE if min_evidence is None else min_evidence
        return annotation.of_frame(self._fitted, frame, text, source, least)

    def label_table(
        self,
        path: PathName,
        destination: PathName,
        text: str | int | None = None,
        *,
        min_evidence: float = _core.DEFAULT_MIN_EVIDENCE,
        encoding: str | None = None,
        format: str | None = None,
        header: bool | None = None,
        delimiter: str | None = None,
        quote: str | None = None,
        sheet: str | None = None,
        split: Split | None = None,
        embeddings: Any = None,
    ) -> LabelSummary:
        """Write a copy of a table, with each row's theme in five more columns.

        The columns are `theme`, `share`, `theme_2`, `evidence` and `status`, as in `Label`, and
        `parent` follows if the model has parents. The input is never changed, and the output
        appears only when it is complete.

        Parameters
        ----------
        path : str or path
            The table, in any format that `read_documents` reads.
        destination : str or path
            The file to write. Its suffix chooses the format: .csv, .tsv, .xlsx, .parquet, .json or
            .jsonl. An existing file is replaced only if killick labelled it.
        text : str or int, optional
            The name or number of the column of text. By default it is detected.
        min_evidence : float, default=0.35
            A document is `too_mixed` if its theme has less than this share of its evidence, and no
            more than half of its words.
        encoding : str, optional
            The table's encoding, such as "cp1250". By default it is detected.
        format : str, optional
            The table's format, as in `read_documents`. By default it is detected.
        header, delimiter, quote, sheet : optional
            How the table is laid out, as in `read_documents`. By default each is detected.
        split : "paragraphs" or int, optional
            Writes a row for each paragraph, or for each window of this many words.
        embeddings : array of shape (documents, dimensions), optional
            A row for each document, if the model was fitted with embeddings and has no encoder.

        Returns
        -------
        LabelSummary
            A `collections.Counter` of the rows' statuses. Its `unexplained` is the share of the
            rows that the model does not explain.
        """
        from killick._analysis import labels
        from killick._io.options import ReadOptions
        from killick._io.streams import log

        options = ReadOptions(
            text=None if text is None else str(text),
            header=header,
            delimiter=delimiter,
            quote=quote,
            sheet=sheet,
            encoding=encoding,
            format=format,
            note=log,
        )
        statuses, _ = labels.label_table(
            self._fitted,
            options,
            Path(path),
            Path(destination),
            min_evidence,
            split=split,
            embeddings=embedded.source_of(embeddings, self.encoder),
        )
        return statuses

    def effects(
        self,
        data: Any,
        by: Any = None,
        date: Any = None,
        cluster: Any = None,
        *,
        text: str | None = None,
        controls: Any = None,
        split: Split | None = None,
        topics: Iterable[int | str] | None = None,
        refits: int = 0,
        layer: str | None = None,
        embeddings: Any = None,
        **options: Any,
    ) -> Effects:
        """Compare topic shares between groups, over time or both, with intervals.

        A group's share does not depend on how long its documents are. Duplicates of a text count as
        one piece of evidence. Documents with no known word, no group or no date are left out and
        counted. The intervals take the topics as given. Nothing else about the documents is held
        fixed unless `controls` names it.

        Parameters
        ----------
        data : texts, lists of tokens, counts or data frame
            The documents, in any form that `fit` takes, or a data frame with `text`.
        by : str or sequence, optional
            Each document's group, or the name of the column that holds it. There may be 1,000
            groups.
        date : str or sequence, optional
            Each document's date, or the name of the column that holds it.
        cluster : str or sequence, optional
            What related documents share, such as a speaker or a customer, or the name of the column
            that holds it. Documents of one cluster are not counted as independent evidence.
        text : str, optional
            The name of the column of text, when `data` is a data frame.
        controls : list of str, dict or data frame, optional
            What to hold fixed: the names of columns, or a table with a row for each document.
            Categories get a level for each value, and so do whole numbers that many documents
            share, such as years. Other numbers get a straight line.
        split : "paragraphs" or int, optional
            Cuts each document into paragraphs, or into windows of this many words. The parts of a
            document are always one cluster.
        topics : list of int or str, optional
            The ids or names of the topics to compare. The default is all of them.
        refits : int, default=0
            How many times, up to 14, to repeat the analysis with topics that are fitted again to
            half of the documents. Each row's `same_sign` then says how often its sign held.
        layer : str, optional
            For an AnnData, the layer that has the raw counts, or "raw". The default is X.
        embeddings : array of shape (documents, dimensions), optional
            A row for each document, if the model was fitted with embeddings and has no encoder.
        **options
            How to compare.

            - `weight`: what counts equally, which is "documents" (the default), "tokens" or
              "clusters".
            - `per`: the length of a period, which is "day", "week", "month", "quarter", "year",
              "decade" or a number of years. The default gives at most 36 periods.
            - `date_order`: how to read a date such as 03/04/2024, which is "dmy", "mdy" or "ymd".
            - `only`: the groups to keep, as if there were no others.
            - `reference`: the group from which differences are measured. The default is the
              largest.
            - `confidence`: that of the intervals. The default is 0.95.

        Returns
        -------
        Effects
            A row for each topic, group and period, which can be saved as a table or a figure.

        Examples
        --------
        >>> import killick
        >>> words = ["apple", "pear", "bus", "train"]
        >>> model = killick.TopicModel.from_topics([[3, 2, 0, 0], [0, 0, 3, 2]], words)
        >>> texts = ["apple"] * 37 + ["bus"] * 13 + ["apple"] * 12 + ["bus"] * 38
        >>> effects = model.effects(texts, by=["north"] * 50 + ["south"] * 50, topics=[0])
        >>> [(row.group, round(row.share, 2)) for row in effects.rows]
        [('north', 0.74), ('south', 0.24)]
        """
        from killick._analysis import collection, effects, statements

        if options.get("only") is not None:
            options["only"] = collection.several(options["only"])
        settings = effects.Settings(**options)
        documents = collection.gather(
            self._with(data, embeddings, layer),
            text=text,
            split=split,
            by=by,
            date=date,
            cluster=cluster,
            covariates=collection.as_covariates(controls),
        )
        result = effects.of_model(self._fitted, documents, settings, topics, refits)
        statements.give_warnings(result.warnings, result.left_out, documents)
        return result

    def trends(
        self,
        data: Any,
        date: Any = None,
        cluster: Any = None,
        *,
        text: str | None = None,
        controls: Any = None,
        split: Split | None = None,
        topics: Iterable[int | str] | None = None,
        weight: str = "documents",
        date_order: str | None = None,
        confidence: float = 0.95,
        refits: int = 0,
        layer: str | None = None,
        embeddings: Any = None,
    ) -> Trends:
        """Find the topics that rise and fall over time, with intervals.

        Parameters
        ----------
        data : texts, lists of tokens, counts or data frame
            The documents, in any form that `fit` takes, or a data frame with `text`.
        date : str or sequence
            Each document's date or year, or the name of the column that holds it.
        cluster : str or sequence, optional
            What related documents share, as in `effects`.
        text : str, optional
            The name of the column of text, when `data` is a data frame.
        controls : list of str, dict or data frame, optional
            What to hold fixed, as in `effects`. Without controls, a change in who writes looks like
            a change in what they write about.
        split : "paragraphs" or int, optional
            Cuts each document into paragraphs, or into windows of this many words.
        topics : list of int or str, optional
            The ids or names of the topics to follow. The default is all of them.
        weight : {"documents", "tokens", "clusters"}, default "documents"
            What counts equally.
        date_order : {"dmy", "mdy", "ymd"}, optional
            How to read a date such as 03/04/2024.
        confidence : float, default 0.95
            That of the intervals.
        refits : int, default=0
            How many times to repeat the analysis with refitted topics, as in `effects`.
        layer : str, optional
            For an AnnData, the layer that has the raw counts, or "raw". The default is X.
        embeddings : array of shape (documents, dimensions), optional
            A row for each document, if the model was fitted with embeddings and has no encoder.

        Returns
        -------
        Trends
            A slope for each topic, from the steepest rise to the steepest fall. It also gives
            smooth curves, and can be saved as a table or a figure.

        Examples
        --------
        >>> import killick
        >>> model = killick.TopicModel.from_topics([[1, 0], [0, 1]], ["apple", "bus"])
        >>> texts = ["apple"] * 13 + ["bus"] * 37 + ["apple"] * 38 + ["bus"] * 12
        >>> trends = model.trends(texts, date=[2010] * 50 + [2020] * 50)
        >>> [(row.topic, round(row.slope, 2)) for row in trends.rows]
        [(0, 0.05), (1, -0.05)]
        """
        from killick._analysis import collection, effects, statements, trends

        settings = effects.Settings(weight=weight, date_order=date_order, confidence=confidence)
        covariates = collection.as_covariates(controls)
        documents = collection.gather(
            self._with(data, embeddings, layer),
            text=text,
            split=split,
            date=date,
            cluster=cluster,
            covariates=covariates,
        )
        result = trends.of_model(self._fitted, documents, settings, topics, refits)
        statements.give_warnings(result.warnings, result.left_out, documents)
        return result

    def regress(
        self,
        data: Any,
        formula: str,
        cluster: Any = None,
        *,
        text: str | None = None,
        covariates: Any = None,
        along: str | None = None,
        split: Split | None = None,
        topics: Iterable[int | str] | None = None,
        weight: str = "documents",
        confidence: float = 0.95,
        refits: int = 0,
        layer: str | None = None,
        embeddings: Any = None,
    ) -> Regression:
        """Regress every topic's share on a formula, with clustered intervals.

        Documents that lack a value are left out and counted. A term that the data do not determine
        gets NaN and a warning.

        Parameters
        ----------
        data : texts, lists of tokens, counts or data frame
            The documents, in any form that `fit` takes, or a data frame with `text`.
        formula : str
            The terms, in the syntax of formulaic, such as ``"party + age"``, ``"party * year"`` or
            ``"C(year) + bs(age, df=4)"``.
        cluster : str or sequence, optional
            What related documents share, as in `effects`.
        text : str, optional
            The name of the column of text, when `data` is a data frame.
        covariates : data frame or dict, optional
            The formula's columns, with a row for each document, when `data` is no data frame.
        along : str, optional
            A number in the formula, along which to predict each topic's share.
        split : "paragraphs" or int, optional
            Cuts each document into paragraphs, or into windows of this many words.
        topics : list of int or str, optional
            The ids or names of the topics to regress. The default is all of them.
        weight : {"documents", "tokens", "clusters"}, default "documents"
            What counts equally.
        confidence : float, default 0.95
            That of the intervals.
        refits : int, default=0
            How many times to repeat the analysis with refitted topics, as in `effects`.
        layer : str, optional
            For an AnnData, the layer that has the raw counts, or "raw". The default is X.
        embeddings : array of shape (documents, dimensions), optional
            A row for each document, if the model was fitted with embeddings and has no encoder.

        Returns
        -------
        Regression
            A row for each topic and term, which can be saved as a table or a figure.

        Examples
        --------
        >>> import killick
        >>> model = killick.TopicModel.from_topics([[1, 0], [0, 1]], ["apple", "bus"])
        >>> texts = ["apple"] * 37 + ["bus"] * 13 + ["apple"] * 12 + ["bus"] * 38
        >>> table = {"text": texts, "region": ["north"] * 50 + ["south"] * 50}
        >>> regression = model.regress(table, "region", text="text", topics=[0])
        >>> [(row.term, round(row.estimate, 2)) for row in regression.rows]
        [('Intercept', 0.74), ('region[T.south]', -0.5)]
        """
        from killick._analysis import collection, effects, formulas, regression, statements

        settings = effects.Settings(weight=weight, confidence=confidence)
        parsed = formulas.Formula(formula)
        columns = {
            name: name if covariates is None else collection.named_column(covariates, name)
            for name in parsed.columns
        }
        documents = collection.gather(
            self._with(data, embeddings, layer),
            text=text,
            split=split,
            cluster=cluster,
            covariates=columns,
        )
        result = regression.of_model(
            self._fitted, documents, parsed, settings, topics, along, refits
        )
        statements.give_warnings(result.warnings, result.left_out, documents)
        return result

    def wording(
        self,
        data: Any,
        topic: int | str,
        by: Any = None,
        date: Any = None,
        cluster: Any = None,
        *,
        text: str | None = None,
        ids: Any = None,
        split: Split | None = None,
        only: Any = None,
        per: str | int | None = None,
        date_order: str | None = None,
        confidence: float = 0.95,
        refits: int = 0,
        embeddings: Any = None,
    ) -> Wording:
        """Compare the words that groups or periods use for one topic.

        A group that merely says more about the topic shows no difference.

        Parameters
        ----------
        data : texts, lists of tokens, counts or data frame
            The documents, in any form that `fit` takes, or a data frame with `text`.
        topic : int or str
            The topic's id or name.
        by : str or sequence, optional
            Each document's group, or the name of the column that holds it.
        date : str or sequence, optional
            Each document's date, or the name of the column that holds it, to compare periods.
        cluster : str or sequence, optional
            What related documents share, as in `effects`.
        text : str, optional
            The name of the column of text, when `data` is a data frame.
        ids : str or sequence, optional
            What to call each document in a quote. The default is its number from 1.
        split : "paragraphs" or int, optional
            Cuts each document into paragraphs, or into windows of this many words. By default, long
            texts are cut into windows of 100 words.
        only : list, optional
            The groups to keep, as if there were no others.
        per : str or int, optional
            The length of a period, as in `effects`.
        date_order : {"dmy", "mdy", "ymd"}, optional
            How to read a date such as 03/04/2024.
        confidence : float, default 0.95
            That of the intervals.
        refits : int, default=0
            How many times to repeat the analysis with refitted topics, as in `effects`.
        embeddings : array of shape (documents, dimensions), optional
            A row for each document, if the model was fitted with embeddings and has no encoder.

        Returns
        -------
        Wording
            A row for each group and word, with quotes. It can be saved as a table or a figure.
        """
        from killick._analysis import collection, effects, statements
        from killick._report import quoted_wording

        only = None if only is None else collection.several(only)
        settings = effects.Settings(
            per=per, date_order=date_order, only=only, confidence=confidence
        )
        documents = collection.gather(
            self._with(data, embeddings),
            text=text,
            split=split,
            by=by,
            date=date,
            cluster=cluster,
            ids=ids,
        )
        result = quoted_wording.of_model(self._fitted, documents, settings, topic, refits)
        statements.give_warnings(result.warnings, result.left_out, documents)
        return result

    def report(
        self,
        data: Any,
        path: PathName,
        by: Any = None,
        date: Any = None,
        cluster: Any = None,
        *,
        text: str | None = None,
        controls: Any = None,
        split: Split | None = None,
        ids: Any = None,
        title: str | None = None,
        documents: int | None = None,
        stability: bool = True,
        mask: bool = True,
        layer: str | None = None,
        embeddings: Any = None,
        **options: Any,
    ) -> None:
        """Write one HTML file that shows the topics of these documents, and works offline.

        The page opens with the findings in plain sentences. It has each topic's share, words and
        best documents, a map of the topics, any comparisons, a search and the methods. **It holds
        the documents' text**, with their ids, groups and dates, unless `documents` is 0. It stays
        under 15 MB.

        Parameters
        ----------
        data : texts, lists of tokens, counts or data frame
            The documents, in any form that `fit` takes, or a data frame with `text`.
        path : str or path
            The file to write. An existing file is replaced only if it is such a report.
        by : str or sequence, optional
            Each document's group, or the name of the column that holds it. There may be 1,000
            groups.
        date : str or sequence, optional
            Each document's date, or the name of the column that holds it.
        cluster : str or sequence, optional
            What related documents share, such as a speaker or a customer, or the name of the column
            that holds it. Documents of one cluster are not counted as independent evidence.
        text : str, optional
            The name of the column of text, when `data` is a data frame.
        controls : list of str, dict or data frame, optional
            What to hold fixed in the comparisons, as in `effects`.
        split : "paragraphs" or int, optional
            Cuts each document into paragraphs, or into windows of this many words. The parts of a
            document are always one cluster.
        ids : str or sequence, optional
            A name for each document, or the name of the column that holds it. By default the
            documents are numbered.
        title : str, optional
            The heading of the page.
        documents : int, optional
            The most documents whose text the page may hold, quotations included.
        stability : bool, default=True
            Whether to say how reliably each topic returns. It costs about four fits.
        mask : bool, default=True
            Whether to mask e-mail addresses and phone, card and account numbers. Names and postal
            addresses are never masked.
        layer : str, optional
            For an AnnData, the layer that has the raw counts, or "raw". The default is X.
        embeddings : array of shape (documents, dimensions), optional
            A row for each document, if the model was fitted with embeddings and has no encoder.
        **options
            `weight`, `per`, `date_order`, `only`, `reference` and `confidence`, as in `effects`.
            With `only`, the page holds nothing of the other groups.
        """
        from killick._analysis import collection, effects
        from killick._report import page

        output.check_destination(Path(path), [], output_kinds.REPORT)
        settings = page.Settings(title, documents, stability, effects.Settings(**options), mask)
        gathered = collection.gather(
            self._with(data, embeddings, layer),
            text=text,
            split=split,
            by=by,
            date=date,
            cluster=cluster,
            ids=ids,
            covariates=collection.as_covariates(controls),
        )
        page.write(self._fitted, gathered, settings, Path(path))

    def markers(
        self,
        data: Any,
        *,
        topics: Iterable[int | str] | None = None,
        confidence: float = 0.95,
        layer: str | None = None,
    ) -> Markers:
        """Find the genes, peaks or words that set each topic apart.

        The tests allow for counts that vary more than independent draws would. They take the
        documents as independent, so they speak of these cells and not of other donors'.

        Parameters
        ----------
        data : texts, lists of tokens or counts
            The documents, in any form that `fit` takes.
        topics : list of int or str, optional
            The topics to show, by id or name. The default is all of them.
        confidence : float, default=0.95
            The confidence level of the intervals.
        layer : str, optional
            For an AnnData, the layer that has the raw counts, or "raw". The default is X.

        Returns
        -------
        Markers
            A log ratio for each topic and column. Its `plot` draws a volcano for each topic.
        """
        from killick._analysis import markers

        return markers.of_model(
            self._fitted, single_cells.in_layer(data, layer), topics, confidence
        )

    # Figures

    def plot_topics(self, topics: Iterable[int | str] | None = None, top: int = 8) -> Figure:
        """Draw each topic's top words as bars.

        Parameters
        ----------
        topics : list of int or str, optional
            The topics to draw, by id or name. The default is all of them.
        top : int, default=8
            The number of words for each.

        Returns
        -------
        matplotlib.figure.Figure
            A notebook shows it, and its `savefig` writes it.
        """
        from killick._analysis import figures, model_figures

        places, top = self._fitted.places_of(topics), checks.whole("top", top, 1, 100)
        return figures.drawn(lambda: model_figures.of_topics(self._fitted, places, top))

    def plot_map(self) -> Figure:
        """Draw the topics, with lines between those that occur together.

        Returns
        -------
        matplotlib.figure.Figure
            A notebook shows it, and its `savefig` writes it.
        """
        from killick._analysis import figures, model_figures

        return figures.drawn(lambda: model_figures.of_map(self._fitted))

    def plot_levels(self) -> Figure:
        """Draw each parent's share, and under it those of its topics.

        Returns
        -------
        matplotlib.figure.Figure
            A notebook shows it, and its `savefig` writes it.
        """
        from killick._analysis import figures, model_figures

        return figures.drawn(lambda: model_figures.of_levels(self._fitted.children or self._fitted))

    def plot_structure(
        self,
        data: Any,
        by: Any = None,
        *,
        text: str | None = None,
        layer: str | None = None,
        embeddings: Any = None,
    ) -> Figure:
        """Draw every document's proportions as a stacked bar.

        The bars are in order of their largest topic. Beyond 1,500 documents, a bar is the mean of a
        few neighbours, and beyond 20 topics the smallest are drawn as one.

        Parameters
        ----------
        data : texts, lists of tokens, counts or data frame
            The documents, in any form that `fit` takes, or a data frame with `text`.
        by : str or sequence, optional
            A column of the frame or of an AnnData's `obs`, or each document's group.
        text : str, optional
            The frame's column of text.
        layer : str, optional
            For an AnnData, the layer that has the raw counts, or "raw". The default is X.
        embeddings : array of shape (documents, dimensions), optional
            A row for each document, if the model was fitted with embeddings and has no encoder.

        Returns
        -------
        matplotlib.figure.Figure
            A notebook shows it, and its `savefig` writes it.
        """
        from killick._analysis import collection, figures, model_figures, structure

        documents = collection.gather(self._with(data, embeddings, layer), text=text, by=by)
        found = structure.of_model(self._fitted, documents)
        return figures.drawn(lambda: model_figures.of_structure(found))

    # How good the model is

    def evaluate(self, data: Any, top: int = 10) -> Evaluation:
        """Score the model on documents, which should not be those that it learned from.

        Parameters
        ----------
        data : texts, lists of tokens or counts
            The documents, in any form that `fit` takes. Counts must have the model's columns.
        top : int, default=10
            The number of each topic's most probable words from which coherence and diversity are
            measured.

        Returns
        -------
        Evaluation
            The perplexity, coherence and diversity.

        Examples
        --------
        >>> import killick
        >>> model = killick.planted_model(topics=10, words=200)
        >>> scores = model.evaluate(killick.simulate(model, 100).counts)
        >>> scores.perplexity < scores.unigram_perplexity
        True
        """
        return quality.evaluate(self._fitted, data, top)

    def score(self, data: Any, y: object = None) -> float:
        """Measure how well the model predicts half of each document from the other half.

        Compare scores only between models that have the same vocabulary.

        Parameters
        ----------
        data : texts, lists of tokens or counts
            The documents, in any form that `fit` takes. Counts must have the model's columns.
        y : None
            Ignored. It is there for scikit-learn's pipelines.

        Returns
        -------
        float
            The mean log-likelihood of a predicted token. Higher is better.
        """
        return -float(np.log(self.evaluate(data, top=2).perplexity))

    def stability(
        self,
        data: Any,
        resamples: int = _core.DEFAULT_RESAMPLES,
        *,
        layer: str | None = None,
        embeddings: Any = None,
    ) -> Rows[TopicStability]:
        """Measure how reliably each topic returns when halves of the documents are fitted afresh.

        A fit gives the same topics every time, but that does not make them real. A topic that
        seldom returns may be two subjects joined by chance, a part of one, or noise.

        Parameters
        ----------
        data : texts, lists of tokens or counts
            The documents that the model learned from. With far fewer, sound topics look fragile.
        resamples : int, default=8
            The number of halves. Each costs about half a fit.
        layer : str, optional
            For an AnnData, the layer that has the raw counts, or "raw". The default is X.
        embeddings : array of shape (documents, dimensions), optional
            A row for each document, if the model was fitted with embeddings and has no encoder.

        Returns
        -------
        list of TopicStability
            One for each topic.

        Examples
        --------
        >>> import killick
        >>> counts = killick.simulate(killick.planted_model(topics=3, words=50), 500).counts
        >>> model = killick.TopicModel(3).fit(counts)
        >>> [topic.verdict for topic in model.stability(counts, resamples=2)]
        ['stable', 'stable', 'stable']
        """
        documents = self._with(data, embeddings, layer)
        return Rows(TopicStability, quality.stability(self._fitted, documents, resamples))

    def diagnose(
        self,
        *,
        accuracy: float = 0.1,
        confidence: float = 0.95,
        delta: float = 0.1,
        topics_per_document: int = 5,
        tolerance: float = INVERSE_DEFAULTS.tolerance,
    ) -> Diagnosis:
        """Say how well the topics can be told apart, and how many words a document needs.

        Parameters
        ----------
        accuracy : float, default=0.1
            The error that is acceptable in each of a document's shares.
        confidence : float, default=0.95
            The probability with which all its shares should be that accurate.
        delta : float, default=0.1
            The bias that is allowed in `biased_condition`.
        topics_per_document : int, default=5
            The number of topics in a document that `restricted_kappa` assumes.
        tolerance : float, default=0.01
            The relative gap that is allowed between the two bounds on a condition number.

        Returns
        -------
        Diagnosis
            The condition numbers, the lengths, and the topics that are most easily confused.
        """
        return diagnosis.diagnose(
            self._fitted, accuracy, confidence, delta, topics_per_document, tolerance
        )

    def inverse(
        self,
        delta: float = 0.0,
        *,
        tolerance: float = INVERSE_DEFAULTS.tolerance,
        max_iterations: int = INVERSE_DEFAULTS.max_iterations,
        store: bool = False,
    ) -> Inverse:
        """Find the matrix that turns word frequencies into topic shares with the least noise.

        It is the B with the smallest entries such that every entry of BA − I is within `delta` of
        0, where A is `components_.T`. The intervals and the method "tli" use it, and find it
        themselves when they need it.

        Parameters
        ----------
        delta : float, default=0.0
            The bias that is allowed. Topics that are mixtures of other topics need it to be above
            0, and the error then says how far.
        tolerance : float, default=0.01
            Each row's largest entry may exceed the best possible by this share. It may be as low as
            1e-5.
        max_iterations : int, default=20_000
            The solver stops after this many steps, with a warning. The certificate still holds.
        store : bool, default=False
            Whether the model keeps this inverse, in place of any other, so that `save` writes it. A
            merge or a drop discards it.

        Returns
        -------
        Inverse
            The matrix, and a certificate of how near it is to the best.
        """
        model = self._fitted
        found = model.prepared.inverse(model.workers(), delta, tolerance, max_iterations)
        if store:
            model = self._editable
            self._state = FittedModel(model.core.with_inverse(found))
        return certificate_of(found)

    # Files and other tools

    def save(self, path: PathName) -> None:
        """Write the model to one file, which `killick.load` and the command can open.

        Parameters
        ----------
        path : str or path
            The file, whose name usually ends in .killick. An earlier model is replaced whole, and
            any other existing file is refused.
        """
        output.check_destination(Path(path), [], output_kinds.MODEL)
        self._editable.core.save(path)

    def export(
        self,
        path: PathName | None,
        format: str | None = None,
        data: Any = None,
        ids: Sequence[str] | None = None,
        *,
        embeddings: Any = None,
    ) -> None:
        """Write the topics, or the proportions of some documents, for another tool.

        Parameters
        ----------
        path : str, path or None
            The file to write, or None for standard output.
        format : str, optional
            By default it is "parquet" for a .parquet file, "pyldavis" for a .json file, and
            otherwise "csv".

            - "csv" and "parquet" have a row for each word or, with `data`, for each document.
            - "mallet-keys" has each topic's id, prior and 20 most probable words.
            - "mallet-doc-topics" has each document's index, name and proportions. It needs `data`.
            - "pyldavis" is JSON for `pyLDAvis.prepare(**json.load(file))`. It needs `data`.
        data : texts, lists of tokens or counts, optional
            The documents whose proportions are written.
        ids : sequence of str, optional
            A name for each document. By default they are numbered from 1.
        embeddings : array of shape (documents, dimensions), optional
            A row for each document, if the model was fitted with embeddings and has no encoder.
        """
        target = None if path is None else Path(path)
        format = exports.format_for(target, format)
        if target:
            output.check_destination(
                target, [], exports.kind_of(format, of_documents=data is not None)
            )
        exports.write(
            self._fitted,
            target,
            format,
            None if data is None else self._with(data, embeddings),
            ids,
        )

    def to_pyldavis(self, data: Any, *, embeddings: Any = None) -> dict[str, Any]:
        """Make the arguments of `pyLDAvis.prepare`, which then shows the topics under their ids.

        Parameters
        ----------
        data : texts, lists of tokens or counts
            The documents, in any form that `fit` takes. Counts must have the model's columns.
        embeddings : array of shape (documents, dimensions), optional
            A row for each document, if the model was fitted with embeddings and has no encoder.

        Returns
        -------
        dict
            The keyword arguments. An id that a merge or a drop took away is a topic of no size.
        """
        return exports.pyldavis_inputs(self._fitted, self.infer(data, embeddings=embeddings))

    @classmethod
    def from_topics(
        cls, components: ArrayLike, vocabulary: Vocabulary = None, alpha: ArrayLike | None = None
    ) -> Self:
        """Make a model of a matrix of topics from any source.

        Parameters
        ----------
        components : array-like of shape (topics, words)
            The weight of each word in each topic. Each row is scaled to sum to 1.
        vocabulary : sequence of str or mapping, optional
            The word of each column. Without it, the model takes counts and cannot read text.
        alpha : float or array-like of shape (topics,), optional
            The Dirichlet prior on a document's proportions. The default is 1 over the number of
            topics.

        Returns
        -------
        TopicModel
            A model that can do everything but `update`.

        Examples
        --------
        >>> import killick
        >>> words = ["apple", "pear", "bus", "train"]
        >>> model = killick.TopicModel.from_topics([[3, 2, 0, 0], [0, 0, 3, 2]], words)
        >>> model.components_.round(2).tolist()
        [[0.6, 0.4, 0.0, 0.0], [0.0, 0.0, 0.6, 0.4]]
        """
        return cls._wrapping(
            imported.wrap_topics(components, matrices.words_by_column(vocabulary), alpha)
        )

    @classmethod
    def from_gensim(cls, model: Any, dictionary: Any = None) -> Self:
        """Make a model of gensim's topics, which gives the proportions that gensim does.

        Parameters
        ----------
        model : gensim.models.LdaModel or LdaMulticore
            A trained model.
        dictionary : gensim.corpora.Dictionary, optional
            Its words. The default is the model's own `id2word`.

        Returns
        -------
        TopicModel
            It guesses how text was split into words. If you stemmed or lemmatised, give it tokens.
        """
        return cls._wrapping(live.from_gensim(model, dictionary))

    @classmethod
    def from_sklearn(cls, model: Any, vectorizer: Any = None) -> Self:
        """Make a model of scikit-learn's topics, which gives the proportions that it does.

        Parameters
        ----------
        model : LatentDirichletAllocation or Pipeline
            A fitted model, or a pipeline of a vectorizer and the model.
        vectorizer : CountVectorizer, optional
            The fitted vectorizer, which gives the words and the way to split text.

        Returns
        -------
        TopicModel
            If the vectorizer has code of its own or reweights its counts, give it tokens or counts.
        """
        return cls._wrapping(live.from_sklearn(model, vectorizer))

    @classmethod
    def from_tomotopy(cls, model: Any) -> Self:
        """Make a model of tomotopy's topics.

        Parameters
        ----------
        model : tomotopy.LDAModel
            A trained model.

        Returns
        -------
        TopicModel
            It guesses how text was split into words. If you stemmed or lemmatised, give it tokens.
        """
        return cls._wrapping(live.from_tomotopy(model))

    # What was learned

    @property
    def components_(self) -> NDArray[np.float64]:
        """The probability of each word in each topic, as a read-only topics × words array.

        Each row sums to 1.
        """
        return self._fitted.components

    @property
    def vocabulary_(self) -> list[str]:
        """The word of each column, or its number as text if the counts came without words."""
        return self._fitted.vocabulary

    @property
    def topic_ids_(self) -> list[int]:
        """The id of each row of `components_`. Merges and drops leave gaps between the ids."""
        return self._model.ids

    @property
    def topic_names_(self) -> list[str]:
        """The name of each row of `components_`. Unless you gave one, it is made of phrases.

        They come from the topic's own documents. A topic of counts is named by its columns.
        """
        return self._model.names

    @property
    def parents_(self) -> list[int] | None:
        """For each row of `components_`, the id of its parent. It is None for a flat model."""
        return self._model.parent_ids if self._model.parents else None

    @property
    def anchors_(self) -> NDArray[np.int64]:
        """The column of each topic's anchor word, or -1 for a topic from another tool."""
        return np.array(self._model.anchors, dtype=np.int64)

    @property
    def topic_cooccurrence_(self) -> NDArray[np.float64]:
        """The topics × topics matrix R.

        Entry (i, j) is the probability that two tokens of one document come from topics i and j.
        """
        return self._model.topic_cooccurrence()

    @property
    def alpha_(self) -> NDArray[np.float64]:
        """The Dirichlet prior on a document's proportions, with one value for each topic."""
        return np.array(self._model.prior)

    @property
    def shares_(self) -> NDArray[np.float64]:
        """Each topic's share of the tokens that the model learned from."""
        return np.array(self._model.shares)

    @property
    def diagnostics_(self) -> dict[str, Any]:
        """What the fit found on its way, as a dictionary. These are the main keys.

        - `documents`, `copies`, `near_copies` and `too_short` count the documents given, the
          duplicates and near copies among them, and those with under two words.
        - `passages` is the number of pieces that the topics were learned from, if long documents
          were cut, and otherwise 0.
        - `eigenvalues` is the part of the spectrum that was kept, and `next_eigenvalue` is the
          first that was left out. A gap between them says that the number of topics fits.
        - `plan` says whether there was such a gap, and which way each decision that depends on it
          went. It is None for a model from another tool or from killick 0.1.
        - `anchor_separations` says how far each starting anchor is from any mixture of the others.
          One near 0 is no true anchor.
        - `least_anchor_probability`, `cooccurrence_condition` and `imbalance` are the constants of
          the 2012 theorem, as in `Diagnosis`.
        - `refined`, `passes` and `converged` say whether the refined topics were kept, and how the
          refinement ended.
        - `held_out_perplexity` is that of a trial fit. If it is no lower than `unigram_perplexity`,
          the topics may be noise.
        - `warnings` lists what the fit warned of.
        """
        return self._model.diagnostics()

    @property
    def boilerplate_(self) -> Rows[Boilerplate]:
        """The footers and other repeated passages that this model leaves out of any text."""
        return Rows(Boilerplate, boilerplate_of(self._model.analyzer))

    @property
    def removed_words_(self) -> Rows[RemovedWord]:
        """The words of the fitted text that are not in the vocabulary, most frequent first.

        Rare words can be private, so the list is neither saved nor pickled. Only a model that was
        just fitted to text has it.
        """
        if self._removed_words is None:
            raise AttributeError(
                "only a model that was just fitted to text knows its removed words"
            )
        return Rows(RemovedWord, map(RemovedWord._make, self._removed_words.rows()))

    # What scikit-learn, pickle and notebooks ask for

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Get the model's parameters.

        Parameters
        ----------
        deep : bool, default=True
            Ignored, since no parameter is itself an estimator.

        Returns
        -------
        dict
            The value of each parameter of `TopicModel`.
        """
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        """Change parameters. Those that decide the topics take effect at the next fit.

        Parameters
        ----------
        **params
            Any parameters of `TopicModel`.

        Returns
        -------
        TopicModel
            This model.
        """
        if unknown := params.keys() - self.get_params().keys():
            raise KillickError(f"{type(self).__name__} has no setting named {min(unknown)!r}")
        for name, value in params.items():
            setattr(self, name, value)
        return self

    def set_output(
        self, *, transform: Literal["default", "pandas", "polars"] | None = None
    ) -> Self:
        """Choose what `transform` and `fit_transform` return.

        Parameters
        ----------
        transform : {"default", "pandas", "polars"}, optional
            An array, or a data frame of that library. None changes nothing.

        Returns
        -------
        TopicModel
            This model.
        """
        if transform is not None:
            kind = checks.one_of("transform", transform, ("default", "pandas", "polars"))
            # The name that sklearn.clone copies.
            self._sklearn_output_config = {"transform": kind}
        return self

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Name the columns that `transform` returns.

        Parameters
        ----------
        input_features : sequence of str, optional
            The names of the columns of the input. They are only checked against those of the fit.

        Returns
        -------
        ndarray of str
            `topic_0`, `topic_1` and so on, by the topics' ids.
        """
        names = [f"topic_{id_}" for id_ in self.topic_ids_]
        if input_features is not None and hasattr(self, "n_features_in_"):
            sklearn_protocol.check_input_features(
                input_features, getattr(self, "feature_names_in_", None), self.n_features_in_
            )
        return np.array(names, dtype=object)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_state")

    def __sklearn_tags__(self) -> Any:
        return sklearn_protocol.tags()

    def __getstate__(self) -> dict[str, Any]:
        """The user's stop words and the removed words may be private, so neither can be read."""
        analyzer = self._model.analyzer if self.__sklearn_is_fitted__() else None
        state = words.with_words_hidden(self.__dict__, analyzer)
        state.pop("_removed_words", None)
        return state

    def __repr__(self) -> str:
        defaults = inspect.signature(type(self)).parameters
        changed = (
            f"{name}={value!r}"
            for name, value in self.get_params().items()
            if name == "n_components" or repr(value) != repr(defaults[name].default)
        )
        return f"{type(self).__name__}({', '.join(changed)})"

    def _repr_html_(self) -> str | None:
        if not self.__sklearn_is_fitted__():
            return None
        rows = ((t.id, t.name, f"{t.share:.1%}", t.anchor, t.words) for t in self.topics())
        return html_table(("id", "name", "share", "anchor", "words"), rows)

    # The values that the layers below take

    def _with(self, data: Any, embeddings: Any, layer: str | None = None) -> Any:
        data = single_cells.in_layer(data, layer)
        if embeddings is None and self.encoder is None:
            return data
        return embedded.attach(data, embedded.source_of(embeddings, self.encoder))

    def _settings(self) -> Settings:
        # By these names and not by get_params, to which a subclass may add.
        return Settings(**{field.name: getattr(self, field.name) for field in fields(Settings)})

    @property
    def _fitted(self) -> FittedModel:
        if not self.__sklearn_is_fitted__():
            raise sklearn_protocol.not_fitted()
        return self._state.using(Resources(self.n_jobs, self.progress, self.memory, self.work_dir))

    @property
    def _editable(self) -> FittedModel:
        if self._fitted.children:
            raise KillickError("this is a view of the parents; edit, update or save their model")
        return self._fitted

    @property
    def _model(self) -> _core.Model:
        return self._fitted.core

    @classmethod
    def _wrapping(cls, core: _core.Model) -> Self:
        """With the settings that the model was fitted with, so that a refit works the same way."""
        return cls(**_learning.recorded_settings(core))._adopt(core)

    def _adopt(self, core: _core.Model) -> Self:
        """The old model is replaced and never changed, since another thread may be using it."""
        self._state = FittedModel(core)
        self._removed_words = None
        return self

    def _forget(self, *attributes: str) -> None:
        for name in attributes:
            with suppress(AttributeError):
                delattr(self, name)

    def _fit(self, data: Any, vocabulary: Vocabulary) -> Any:
        """Returns the counts, since the data may be readable only once."""
        fit = _learning.fit(data, vocabulary, self._settings())
        self._adopt(fit.core)
        self._removed_words = fit.removed_words
        self._forget("n_features_in_", "feature_names_in_", "languages_", "choice_")
        for name, value in fit.attributes.items():
            setattr(self, name, value)
        _learning.give_warnings(fit.core)
        return fit.embedded_documents

    def _as_output(self, proportions: NDArray[np.float64], data: Any) -> NDArray[np.float64]:
        kind = getattr(self, "_sklearn_output_config", {}).get("transform")
        names = self.get_feature_names_out
        return sklearn_protocol.as_output(proportions, names, data, kind)  # type: ignore[no-any-return]


def load(path: PathName) -> TopicModel:
    """Open a model file. Nothing in the file is ever run as code.

    Parameters
    ----------
    path : str or path
        A file that `TopicModel.save` or the command wrote.

    Returns
    -------
    TopicModel
        The model, with the settings that decided its topics, so that a refit works the same way.

    Examples
    --------
    >>> import killick
    >>> killick.planted_model(topics=3, words=50).save("topics.killick")
    >>> killick.load("topics.killick").topic_ids_
    [0, 1, 2]
    """
    return TopicModel._wrapping(_core.Model.load(path))


def import_model(
    path: PathName,
    vocabulary: PathName | None = None,
    *,
    alpha: ArrayLike | PathName | None = None,
    beta: float | None = None,
    token_pattern: str | None = None,
) -> TopicModel:
    """Read the topics that another tool wrote to a file. Pickles are never opened.

    Whatever has to be assumed is logged to the logger `killick` at the level INFO.

    Parameters
    ----------
    path : str or path
        MALLET's state, word-topic counts or topic-word weights; gensim's NAME.expElogbeta.npy; or a
        matrix of topics, either way round, as .npy, .npz, text or Parquet.
    vocabulary : str or path, optional
        A file of the words, for a matrix that has none.
    alpha : float, array-like, str or path, optional
        The Dirichlet prior on proportions, if the file lacks it: one number, one for each topic, a
        file of them, or MALLET's topic keys.
    beta : float, optional
        The prior on words, if the file lacks it. MALLET calls it beta, and gensim calls it eta.
    token_pattern : str, optional
        A regular expression for what the tool took as a word. By default it is guessed from the
        vocabulary.

    Returns
    -------
    TopicModel
        A model that can do everything but `update`.
    """
    import logging

    from killick._interop import model_files

    if isinstance(alpha, str | os.PathLike):
        alpha = model_files.read_alpha(os.fspath(alpha))
    return TopicModel._wrapping(
        model_files.read_model(
            Path(path),
            None if vocabulary is None else Path(vocabulary),
            None if alpha is None else np.asarray(alpha, float),
            beta,
            token_pattern,
            logging.getLogger("killick").info,
        )
    )
