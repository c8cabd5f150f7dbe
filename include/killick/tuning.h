// Every tuned number of the learner, with its reason. The defaults suit corpora of every size, so
// these are for people who study the method. A model saves them with its other options.
//
// Each section names the header under src/learn that states the mathematics. A new number also
// needs a line in the table of src/model/options.cpp, which gives its range. The length cap
// and the rule for duplicates are in src/corpus, since documents are prepared without any options.
#pragma once

#include <cstddef>

namespace killick {

struct Tuning {
  // ---- The eigenpairs of the co-occurrence (spectral/cooccurrence.h, eigensolver.h) ----

  /// Each word is scaled by the root of its tokens plus this many times the mean word's. With less,
  /// rare junk and cliques of names own eigenvectors. With more, only the commonest words count.
  double frequency_offset = 8;

  /// In a small vocabulary the mean word is a common one, so the offset is at most this share of
  /// all the tokens. More would hide a subject that has 1% of them.
  double max_offset_share = 0.01;

  /// The residual that an eigenpair may have, relative to the largest eigenvalue left out. That
  /// eigenvalue measures the corpus's own noise, so a smaller residual costs passes and gains
  /// little.
  double eigen_tolerance = 0.05;

  /// The last of many eigenpairs are slow to settle, and each is a small part of the subspace. So
  /// beyond this many topics the tolerance grows in proportion, up to the given factor.
  double eigen_loosening_topics = 100;
  double max_eigen_loosening = 4;

  /// A solve usually needs a few restarts. One that needs more than this ends with a warning.
  std::size_t max_restarts = 30;

  /// From this many tokens on, passes cost enough to be worth sparing, by power steps and by
  /// foreseeing that refinement would lose.
  double large_corpus_tokens = 1e6;

  /// Power steps take the place of a solve if each leaves less than this part of the error.
  double max_power_step_ratio = 0.5;

  // ---- More topics than dimensions (spectral/subspace.h, spread.h) ----

  /// Up to this many topics get a dimension each, which predicts a little better and saves epochs.
  /// Beyond that the cubic work would outweigh refinement, so they start from so many dimensions.
  std::size_t max_topics_in_full = 400;
  std::size_t spread_dimensions = 250;

  /// The eigenpairs of such a start may have this residual, since it leaves most of them out
  /// anyway.
  double spread_eigen_tolerance = 0.3;

  /// The passes that count the later eigenvalues. So many can tell a clear gap down to about a
  /// tenth of the last eigenvalue that was found.
  std::size_t counting_steps = 40;

  /// A word's cosines with the anchors are squared so many times. Sharper shares gain nothing, and
  /// leave a small corpus with less coherent topics.
  std::size_t cosine_squarings = 2;

  // ---- Gaps in the spectrum (plan.h) ----

  /// The noise ratio is the first eigenvalue left out over the last one kept. Below this, the gap
  /// is clear: the corpus is taken to have exactly k topics, and the learner aims for precision.
  /// Most real text has a ratio near 1 at any k, and there the learner aims for broad topics.
  double clear_gap = 0.8;

  /// Below this ratio the gap is wide, and every subject is taken to have a topic. That needs more
  /// than a clear gap, because text with many subjects often has one after its few largest.
  double wide_gap = 0.3;

  /// An unrefined fit checks for noise with a second solve. That is needless in a large corpus
  /// whose second eigenvalue is this many times the first one left out.
  double steep_spectrum = 3;

  /// When k is to be chosen, a gap is a fall from one log eigenvalue to the next that is both above
  /// this least size and so many times the mean fall over those that follow. The second test keeps
  /// the steep start of a smooth spectrum from counting as a gap.
  double min_gap_fall = 0.04;
  double gap_times_usual_fall = 6;
  std::size_t gap_following_values = 10;

  // ---- The diagonal of the co-occurrence (spectral/subspace.h) ----

  /// The observed diagonal is unbiased only if words repeat within documents no more than the
  /// topics explain. It is kept if it is under this many times the imputed diagonal.
  double max_repeats = 1.3;

  /// Trying it costs a solve, which is spared if the ratio is already above this. A trial can lower
  /// the ratio by much only where there is a clear gap, so the limit is higher there.
  double max_repeats_to_try = 2;
  double max_repeats_to_try_with_gap = 5;

  /// The ratio is measured on words whose leverage is below this or below the median, since any fit
  /// can match the diagonal of the others.
  double low_leverage = 0.1;

  /// Imputing the diagonal ends when it would change the eigenvectors by less than this share of
  /// the sampling noise, or after so many solves. The bias thus vanishes as the corpus grows.
  double allowed_bias = 0.1;
  std::size_t max_imputations = 40;

  // ---- Anchors (spectral/candidates.h, anchors.h) ----

  /// The point of a rare word is mostly noise, so a candidate for an anchor must be in one document
  /// of every so many. It always needs the least number of documents, and never more than enough,
  /// so that a large corpus can have small topics.
  double candidate_one_document_in = 100;
  double candidate_min_documents = 5;
  double candidate_enough_documents = 50;

  /// With a clear gap there is little noise, and a small subject's words may be this rare, if
  /// they are in twice the least number of documents.
  double candidate_one_document_in_with_gap = 400;

  /// A small corpus has few such words, so rarer ones are added until each topic has a choice.
  std::size_t min_candidates_per_topic = 4;

  /// A candidate's point is shrunk toward the centre by this many times its relative error. The
  /// search takes the farthest of thousands of points, whose error is several standard errors.
  double shrinkage_standard_errors = 4;

  /// Without a clear gap many sets of k topics fit alike, and broad ones are of more use. A word in
  /// this many documents is then shrunk halfway to the centre, and a rarer word further.
  double broad_anchor_documents = 500;

  /// When an anchor is revisited, another word must be this many times as far out to replace it, so
  /// that rounding does not decide.
  double anchor_swap_gain = 1.001;

  /// A refined topic keeps its anchor while it has this share of that word's tokens.
  double anchor_kept_share = 0.5;

  /// Otherwise it takes the word of which it has the largest share. This many tokens of each word
  /// are assumed to belong elsewhere, or a word that occurs once would always win.
  double anchor_shrinkage_tokens = 20;

  // ---- Topics from the anchors (spectral/recovery.h) ----

  /// With a clear gap the anchor topics may be the result, so least squares goes on until no
  /// probability moves by this much.
  double precise_recovery_tolerance = 1e-3;
  std::size_t precise_recovery_iterations = 300;

  /// Without one, the points are too noisy for precision to be worth its time.
  double rough_recovery_tolerance = 1e-2;
  std::size_t rough_recovery_iterations = 10;

  // ---- Themes (spectral/themes.h) ----

  /// A theme takes a free anchor's place if that anchor is this part of the theme's point, and the
  /// seeds are this share of the anchor's topic, as each of a topic's first twenty or so words is.
  /// Any other theme is narrow: in that place it would take over a larger subject.
  double min_theme_anchor_part = 0.5;
  double min_seed_prominence = 0.005;

  /// A narrow theme may grow to this many times the share of the documents that hold its seeds,
  /// since many documents on its subject use none of them.
  double narrow_theme_growth = 3;

  /// Beyond that size its prior is divided by this power of the excess. A high power holds the
  /// theme close to the limit, and still changes smoothly from one round to the next.
  double oversize_penalty_power = 8;

  /// A fit warns of a theme that has no seed among this many top words, which is about as many as
  /// anyone reads.
  std::size_t theme_leading_words = 25;

  // ---- The ceilings on a theme's words (refine/ceilings.h, company.h) ----
  //
  // The "company" of a theme's seeds is all the other words in the documents that hold a seed. A
  // word's "ceiling" is the largest probability that it may have in the theme, which is about its
  // frequency in that company.

  /// The seeds' company is smoothed with this many average documents. Seeds that fewer documents
  /// hold say little about any other word.
  double company_smoothing_documents = 5;

  /// A long document has other subjects too, which dilute the company. A word gets back up to this
  /// many times what it has beyond chance: nearly nothing in titles, which have one subject, and
  /// half of the limit in documents of about a page.
  double max_dilution = 2;
  double page_tokens = 100;

  /// Where every subject has a topic, nothing draws a theme away. Ceilings then only keep it from
  /// the words of another, and this factor and these tokens leave room for dilution and for the
  /// chance in a small company.
  double loose_ceiling_factor = 2;
  double loose_ceiling_tokens = 2;

  /// A theme starts with the tokens that its company has beyond chance by this many standard
  /// errors. It never starts with all of a word, which no other topic could then win back.
  double head_start_standard_errors = 2;
  double max_head_start = 0.9;

  /// If the themes held all of a word, it would be at least as frequent in the company of one of
  /// them as in the corpus. Asking for only this part of that leaves room for chance, in a word
  /// that is expected often enough to tell.
  double min_company_lift = 0.5;
  double min_expected_in_company = 10;

  /// Themes that cover a corpus still miss a few words, if some of their seeds are rare. When they
  /// miss more than this share of the text and no topic is free, a spare topic is added.
  double max_share_left_out = 0.05;

  // ---- Refinement (refine/refinement.h, prior.h) ----

  /// Each fold's counts go on past their new value by this part of their change. Successive changes
  /// point the same way, so this saves epochs. Near 1 the counts overshoot and swing.
  double momentum = 0.7;

  /// With few topics, a whole subject can be drifting from one to another while few tokens move. So
  /// below this many topics the tolerance shrinks in proportion. Such epochs are cheap.
  double full_tolerance_topics = 20;

  /// With many topics, tokens go on passing between neighbours long after that has ceased to help.
  /// So above that number the tolerance grows with the root of the topics, up to this factor.
  double max_tolerance_growth = 1.5;

  /// Under its own prior a small topic keeps shrinking, until it holds only a few rare words. So a
  /// free topic's prior is raised by this part of what it lacks of the mean.
  double small_topic_help = 0.2;

  /// The smoothing of the topics, β, is learned. It starts here, and has a floor so that a word
  /// that one fold lacks is never impossible.
  double first_smoothing = 0.05;
  double min_smoothing = 1e-3;

  /// The topics that infer a fold have this many times the learned β. A rare word then follows its
  /// document more, and the chance of its few other occurrences less. While the topics are still
  /// taking shape that would make them less coherent, so it waits for some epochs.
  double smoothing_excess = 1.6;
  std::size_t shaping_epochs = 5;

  /// Expected counts already spread each token over topics, so the finished topics need only this
  /// part of the β that suits a sampler.
  double final_smoothing_share = 0.25;

  /// The prior on proportions, α, is learned too. Its sum starts here, which is weak beside all but
  /// the shortest documents. Each entry has a floor, from which a topic can still recover.
  double first_prior_strength = 2;
  double min_prior = 1e-4;

  /// The weight that the earlier rounds keep in each step for α. It keeps a topic that one small
  /// fold lacks from losing its prior.
  double prior_memory = 0.6;

  /// Unrefined topics get their α from the topic co-occurrence. Noise can make that sum zero or
  /// endless, so it is kept within these limits.
  double min_prior_strength = 0.02;
  double max_prior_strength = 1000;

  // ---- The background topic (refine/background.h) ----

  /// With more topics than this, one of them turns into a background unaided.
  std::size_t max_topics_for_background = 47;

  /// The background starts with this part of a word that all topics share evenly. The topics keep
  /// the rest, so that they can win the word back.
  double max_background_part = 0.6;

  /// The epochs that it has to gather the general words, before one topic must go.
  std::size_t background_epochs = 3;

  /// How many merges of two topics are tried against dissolving the background. Each costs a pass
  /// over one fold.
  std::size_t merges_tried = 2;

  /// Pairs are ranked by their distance times this power of their size. A low power spares small
  /// topics that are distinct.
  double merge_size_power = 0.3;

  // ---- Judging by a held-out fold (learner.h, refine/held_out.h) ----

  /// With fewer documents, a fold is too dear to hold out and too small to judge by.
  double min_documents_to_hold_out = 400;

  /// The refined topics are kept if the anchor topics' perplexity is this many times theirs. With a
  /// clear gap the margin is wider, because refinement's bias mostly mixes topics within their
  /// span, which prediction cannot see.
  double refinement_margin = 1.01;
  double refinement_margin_with_gap = 1.03;

  /// Where refinement wins after a gap, it gains some 20 to 60 times what its first round does. It
  /// is not run if even this multiple would fall short of the margin.
  double gain_over_first_round = 100;

  /// Topics are compared with word frequencies alone, at the better of these two smoothings. A
  /// baseline that was badly smoothed would make noise look like topics.
  double light_unigram_smoothing = 0.5;
  double heavy_unigram_smoothing = 4;

  /// To count as more than noise, topics must gain this much log-likelihood for each token, plus
  /// an allowance for luck. That is `luck_of_one_token` / √n when n tokens were scored.
  double min_gain_over_unigram = 0.002;
  double luck_of_one_token = 0.7;

  // ---- Updates and refits (killick/update.h) ----

  /// A word's new tokens are unexplained beyond what is expected plus this many standard errors,
  /// plus a burst, since any one document may repeat a word.
  double surplus_standard_errors = 2;
  double surplus_burst_tokens = 2;

  /// A topic takes the id of an earlier one from this similarity on. That is looser than a topic's
  /// return in a test of stability, since the documents may have moved on.
  double min_inherited_similarity = 0.5;

  // ---- New subjects in an update (new_subjects.h) ----

  /// A word is new if a batch has this many times what was to be expected, with this logarithm of
  /// the likelihood ratio. To lead a subject it needs more than any of thousands of words would
  /// have by chance.
  double new_word_growth = 4;
  double new_word_evidence = 8;
  double new_subject_evidence = 16;

  /// It must also be in so many of the batch's documents, and in this share of them. Less is a
  /// name in the news, and no subject.
  double new_subject_documents = 10;
  double new_subject_share = 0.005;

  /// From this cosine between their companies on, two new words are of one subject.
  double same_subject_cosine = 0.15;

  /// From this overlap between its company and an earlier topic on, a new word is of that subject.
  double old_subject_overlap = 0.65;

  // ---- Parents (parents/grouping.h) ----

  /// The coarse fits that choose the number of parents are refined for only so many epochs.
  std::size_t coarse_epochs = 4;

  /// The weight of two topics' likeness in words, beside 1 for their likeness in the coarse fits.
  /// Cosines between words are the smaller.
  double weight_of_shared_words = 2;

  /// A number of parents is sound if coarse topics have this mean similarity to a half's.
  double stable_parents = 0.9;

  // ---- Choosing the number of topics (killick/choose.h) ----

  /// The default sweep has up to this many values. The largest gives each topic so many documents,
  /// within limits that leave a small corpus a choice and keep a large one's sweep to a few fits.
  std::size_t sweep_values = 10;
  double sweep_documents_per_topic = 10;
  double sweep_min_largest = 6;
  double sweep_max_largest = 100;

  /// Each value is refined for only this many epochs, which is enough to rank them.
  std::size_t sweep_epochs = 2;

  /// With so many documents for each topic of the largest value, half of them rank it as well.
  double sweep_ample_documents_per_topic = 400;

  /// Coherence and distinctiveness are measured on this many top words, as is usual.
  std::size_t sweep_top_words = 10;

  /// A value at a gap wins unless another gains this much more log-likelihood for each token.
  /// Smaller gains are within the luck of a brief fit.
  double sweep_clear_gain = 0.004;

  /// Without a gap, values count only if their topics have this mean similarity to a half's. Of
  /// those, the smallest wins that has this part of the best gain over word frequencies.
  double sweep_min_stability = 0.6;
  double sweep_enough_gain = 0.95;

  // Embeddings (landmarks.h).

  /// Further axes hold little but noise. Each is scaled by its variance to minus this power, since
  /// the first few would otherwise decide every distance.
  std::size_t embedding_axes = 128;
  double embedding_whitening = 0.1;

  /// Embeddings are ignored unless documents that share a word have at least this mean cosine. Real
  /// encoders give several times as much.
  double least_embedding_agreement = 0.01;

  /// The weights a and b of a document's words in its position. More helps where rare words decide,
  /// and harms where one thing is said in many ways.
  double weight_of_word_meanings = 0.2;
  double weight_of_word_topics = 0.13;
  /// The topics for b are refined for only so many epochs, since they only nudge a position.
  std::size_t word_topic_epochs = 4;

  /// Independent sets blur the borders that any one set draws by chance. Each has so many landmarks
  /// for a topic, so that a document's nearest lie well within its own. With few topics, it has
  /// fewer than the most.
  std::size_t landmark_sets = 3;
  std::size_t landmarks_per_topic = 20;
  std::size_t nearest_landmarks = 9;
  /// A set's landmarks are the means of up to so many documents each, on average.
  std::size_t documents_per_landmark = 8;
  /// Among longer documents a landmark counts several times, to give about so many tokens for each
  /// word of the median document.
  double landmark_tokens_per_word = 1;

  /// A theme's description counts as so many landmarks, in the documents whose cosine with it is
  /// that many standard deviations above the usual.
  double description_tokens = 6;
  double description_deviations = 2.5;

  bool operator==(const Tuning&) const = default;
};

}  // namespace killick
