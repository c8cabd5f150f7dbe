#include "text/clean/mail_phrases.h"

#include "text/clean/scan.h"

namespace killick::mail {

using namespace scan;

Field field_named(std::string_view name) {
  static const Phrases kFrom("from|von|de|da|van|från|fra|od|От|发件人|寄件者|差出人|보낸 사람");
  static const Phrases kSent(
      "sent|gesendet|envoyé|enviado|enviado el|enviada em|inviato|verzonden|skickat|sendt|wysłano|"
      "Отправлено|发送时间|送信日時|보낸 날짜");
  static const Phrases kDate("date|datum|fecha|data|dato|Дата|日期");
  static const Phrases kTo("to|an|À|a|para|aan|till|til|do|Кому|收件人|宛先|받는 사람|newsgroups");
  static const Phrases kSubject(
      "subject|betreff|objet|asunto|assunto|oggetto|onderwerp|Ämne|emne|temat|Тема|主题|主旨|件名|"
      "제목");
  static const Phrases kOthers(
      "cc|bcc|kopie|Копия|抄送|importance|priority|attachments|received|references|sender|path|"
      "organization|lines|distribution|keywords|summary|xref|expires|originator|precedence|status|"
      "approved|supersedes");
  if (kFrom.has(name)) return Field::kFrom;
  if (kSent.has(name)) return Field::kSent;
  if (kDate.has(name)) return Field::kDate;
  if (kTo.has(name)) return Field::kTo;
  if (kSubject.has(name)) return Field::kSubject;
  // Such as Message-ID and X-Mailer.
  const bool is_technical = contains(name, "-") && std::ranges::all_of(name, [](char c) {
                              return is_alphanumeric(c) || c == '-' || c == '.';
                            });
  return is_technical || kOthers.has(name) ? Field::kOther : Field::kNoField;
}

bool opens_attribution(std::string_view text) {
  static const Phrases kOpeners(
      "on |at |am |le |el |il |il giorno |em |op |den |dne |w dniu |pada |在|В ");
  static const Phrases kWeekdays("monday|tuesday|wednesday|thursday|friday|saturday|sunday");
  constexpr std::size_t kLongestDayAndMonth = 24;
  if (text.starts_with("In article ") || text.starts_with("In message ")) return true;
  const std::size_t size = kOpeners.starting(text);
  if (size == 0 || is_lower(text.front())) return false;
  const std::string_view date = text.substr(size, kLongestDayAndMonth);
  if (kWeekdays.starting(date) > 0) return true;
  const std::size_t digit = skip(date, 0, [](char c) { return !is_digit(c); });
  return digit < date.size() && count_words(date.substr(0, digit)).all <= 2;
}

bool closes_attribution(std::string_view text) {
  static const Phrases kLastWords(
      "wrote|writes|a écrit|escribió|ha scritto|escreveu|geschreven|kirjoitti|napisał|napisał(a)|"
      "napsal|napsal(a)|pisze|написал|написал(а)|пишет|yazdı|写道|寫道|書きました|작성|έγραψε|"
      "menulis");
  static const Phrases kBeforeName(" schrieb | schreef | skrev ");
  constexpr std::size_t kLongestName = 60;
  if (text.ends_with("\u00a0")) text.remove_suffix(2);
  text = trimmed(text);
  if (kLastWords.one_ends(text)) return true;
  const std::string_view name = before(text, text.size(), kLongestName);
  if (text.ends_with('>')) return contains(name, "@");
  if (contains(name, " wrote on ")) return is_from_program(name);
  return is_upper(at(name, name.rfind(' ') + 1)) && kBeforeName.one_is_in(name);
}

bool is_from_program(std::string_view attribution) {
  static const Phrases kDays("on mon,|on tue,|on wed,|on thu,|on fri,|on sat,|on sun,");
  if (contains(attribution, "@") || kDays.starting(attribution) > 0) return true;
  for (std::size_t i = 1; i < attribution.size(); ++i) {
    if (!is_digit(attribution[i - 1]) || !is_digit(at(attribution, i + 1))) continue;
    const char mark = attribution[i];
    if (mark == ':') return true;
    if (is_one_of(mark, "/.-") && at(attribution, skip(attribution, i + 1, is_digit)) == mark) {
      return true;
    }
  }
  return false;
}

bool is_narration(std::string_view attribution) {
  const std::size_t verb = attribution.rfind(" wrote");
  if (verb == kNone) return false;
  const std::string_view start = attribution.substr(0, verb);
  if (start.find_first_of("@:") != kNone) return false;
  const std::string_view writer = start.substr(start.rfind(' ') + 1);
  static const Phrases kPronouns("i|you|he|she|we|they");
  // A nickname in lower case has the date or a comma before it.
  const char earlier = at(start, start.size() - writer.size() - 2);
  return kPronouns.has(writer) || (is_lower(at(writer, 0)) && is_letter(earlier));
}

bool presents_own_matter(std::string_view line) {
  static const Phrases kOutputs(
      "error|errors|exception|warning|output|command|following|ran|typed|prints|traceback");
  static const Phrases kOthersWords(
      "wrote|writes|written|said|says|asked|quote|quoted|quoting|reply|replied|replying|response|"
      "responding|re|message|post|posted|comment|commented|mail|email|previous|earlier|original|"
      "from|thread");
  constexpr std::size_t kLongestLeadIn = 60;
  line = before(line, line.size(), kLongestLeadIn);
  bool names_output = false;
  bool names_others_words = false;
  for (std::size_t place = 0; place < line.size();) {
    const std::size_t end = skip(line, place, is_letter);
    const std::string_view word = between(line, place, end);
    if (end == line.size()) return kOutputs.has(word);
    names_output |= kOutputs.has(word);
    names_others_words |= kOthersWords.has(word);
    place = end + 1;
  }
  if (!line.ends_with(':') || is_from_program(line) || line.ends_with("wrote:")) return false;
  return names_output || !names_others_words;
}

bool is_preamble(std::string_view line) {
  static const Phrases kGreetings(
      "hi|hello|hey|dear|good morning|good afternoon|hallo|bonjour|hola");
  constexpr std::size_t kMostBytes = 40;
  constexpr std::size_t kMostWords = 3;
  if (line.size() > kMostBytes) return false;
  const std::size_t greeting = kGreetings.starting(line);
  if (greeting > 0 && !is_letter(at(line, greeting))) {
    const std::string_view rest = line.substr(greeting);
    return count_words(rest).all <= kMostWords && count_words(rest).lower_case <= 1;
  }
  const WordCount words = count_words(line);
  return words.all <= kMostWords &&
         (contains(line, ": ") || (words.lower_case == 0 && is_digit(at(line, line.size() - 1))));
}

bool is_sentence(std::string_view words) {
  static const Phrases kOpeners(
      "i |i'|it |it'|we |you |this |that |my |please |no |not |but |also |still |can |now ");
  if (count_words(words).lower_case == 0) return false;
  return is_one_of(words.back(), ".!") || kOpeners.starting(words) > 0;
}

std::size_t reply_title_starting(std::string_view text) {
  static const Phrases kTitles(
      "original message|reply message|previous message|ursprüngliche nachricht|original-nachricht|"
      "originalnachricht|message d'origine|message original|mensaje original|mensagem original|"
      "messaggio originale|oorspronkelijk bericht|ursprungligt meddelande|oprindelig meddelelse|"
      "Исходное сообщение|原始邮件|邮件原件|元のメッセージ|원본 메시지|reply above this line|"
      "please reply above this line|please type your reply above this line");
  return kTitles.starting(text);
}

std::size_t forward_title_starting(std::string_view text) {
  static const Phrases kTitles(
      "forwarded message|forwarded by|begin forwarded message|end forwarded message|"
      "weitergeleitete nachricht|message transféré|mensaje reenviado|mensagem encaminhada|"
      "messaggio inoltrato|doorgestuurd bericht|Пересылаемое сообщение|转发的邮件|転送メッセージ");
  return kTitles.starting(text);
}

std::size_t device_line_starting(std::string_view text) {
  static const Phrases kStarts(
      "sent from my |sent from |sent via the |sent with |get outlook for |von meinem |"
      "envoyé de mon |envoyé depuis mon |enviado desde mi |enviado do meu |inviato da |"
      "verzonden vanaf mijn |verstuurd vanaf mijn |skickat från min |Отправлено с |发自我的");
  static const Phrases kDevices(
      "iphone|ipad|ios|android|blackberry|samsung|galaxy|huawei|pixel|verizon|t-mobile|windows|"
      "outlook|yahoo|proton|mail|phone|smartphone|mobile|tablet|device|wireless|for|on|gesendet");
  const std::size_t start = kStarts.starting(text);
  if (start == 0 || is_lower(text.front())) return 0;
  std::size_t end = 0;
  for (std::size_t word = start; word < text.size(); word = end + 1) {
    const std::size_t next = skip(text, word, [](char c) { return is_letter(c) || c == '-'; });
    if (!kDevices.has(between(text, word, next))) break;
    end = next;
    if (at(text, end) != ' ') break;
  }
  return end;
}

std::size_t sign_off_starting(std::string_view text) {
  static const Phrases kSignOffs(
      "regards|best regards|kind regards|kindest regards|warm regards|warmest regards|"
      "with regards|with kind regards|with best regards|thanks and regards|thanks & regards|rgds|"
      "best|all the best|best wishes|warmly|cheers|sincerely|yours|yours sincerely|sincerely yours|"
      "yours faithfully|yours truly|respectfully|thanks|thank you|many thanks|thanks again|"
      "thanks so much|thanks a lot|thank you so much|thank you very much|thanks for your help|"
      "thank you for your help|take care|br|with thanks|"
      "thanks in advance|mit freundlichen grüßen|mit freundlichen grüssen|freundliche grüße|"
      "viele grüße|beste grüße|liebe grüße|gruß|mfg|cordialement|bien cordialement|bien à vous|"
      "saludos|un saludo|saludos cordiales|atentamente|atenciosamente|cumprimentos|cordiali saluti|"
      "distinti saluti|met vriendelijke groet|met vriendelijke groeten|groeten|"
      "med vänliga hälsningar|med vänlig hälsning|med venlig hilsen|pozdrawiam|С уважением");
  const std::size_t size = kSignOffs.starting(text);
  return is_letter(at(text, size)) ? 0 : size;
}

}  // namespace killick::mail
