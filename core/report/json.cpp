// The two reports for programs: memlane's own JSON, and SARIF 2.1.0.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/report/report.h"
#include "core/report/text.h"
#include "core/rules/catalog.h"

namespace memlane::report {
namespace {

using Json = nlohmann::ordered_json;
using replay::History;

std::string serialise(const Json& document) {
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

template <class T>
Json orNull(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

std::string_view outcomeName(const History& history) {
  switch (history.ending() ? history.ending()->outcome : trace::Outcome::Ran) {
    case trace::Outcome::BuildFailed: return "build-failed";
    case trace::Outcome::Unsupported: return "unsupported";
    case trace::Outcome::Timeout: return "timeout";
    default: return "ran";
  }
}

Json fixJson(const History& history, const rules::Fix& fix) {
  Json edits = Json::array();
  for (const rules::Edit& edit : fix.edits) {
    const trace::Location start = locate(history.source(edit.source), edit.offset);
    edits.push_back({{"file", fileOf(history, start)},
                     {"line", start.line},
                     {"column", start.column},
                     {"offset", edit.offset},
                     {"length", edit.length},
                     {"text", edit.text}});
  }
  return {{"preview", fix.preview}, {"edits", edits}};
}

Json findingJson(const History& history, const rules::Finding& finding) {
  Json notes = Json::array();
  for (const rules::Note& note : finding.notes) {
    const trace::Location at = note.location.line != 0 ? note.location : finding.location;
    notes.push_back({{"file", fileOf(history, at)}, {"line", at.line}, {"message", note.message}});
  }
  return {{"rule", finding.rule},
          {"severity", nameOf(finding.severity)},
          {"file", fileOf(history, finding.location)},
          {"line", finding.location.line},
          {"step", finding.step + 1},
          {"count", finding.count},
          {"message", finding.message},
          {"notes", notes},
          {"help", finding.help},
          {"fix", finding.fix ? fixJson(history, *finding.fix) : Json()}};
}

Json artifact(const std::string& path) {
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const unsigned char byte : path) {
    const bool plain =
        std::isalnum(byte) != 0 || std::string_view("/-._~").find(static_cast<char>(byte)) != std::string::npos;
    uri += plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return {{"uri", uri}};
}

Json sarifLocation(const History& history, trace::Location location) {
  Json physical = {{"artifactLocation", artifact(fileOf(history, location))}};
  if (location.line != 0) physical["region"] = {{"startLine", location.line}};
  return {{"physicalLocation", physical}};
}

Json sarifFix(const History& history, const rules::Fix& fix) {
  Json changes = Json::array();
  for (const rules::Edit& edit : fix.edits) {
    const trace::Source& source = history.source(edit.source);
    const trace::Location start = locate(source, edit.offset);
    const trace::Location end = locate(source, edit.offset + edit.length);
    if (changes.empty() || changes.back()["artifactLocation"] != artifact(source.path)) {
      changes.push_back({{"artifactLocation", artifact(source.path)}, {"replacements", Json::array()}});
    }
    const Json region = {
        {"startLine", start.line}, {"startColumn", start.column}, {"endLine", end.line}, {"endColumn", end.column}};
    changes.back()["replacements"].push_back({{"deletedRegion", region}, {"insertedContent", {{"text", edit.text}}}});
  }
  return {{"description", {{"text", fix.preview}}}, {"artifactChanges", changes}};
}

Json sarifResult(const History& history, const rules::Finding& finding) {
  Json related = Json::array();
  for (const rules::Note& note : finding.notes) {
    Json location = sarifLocation(history, note.location.line != 0 ? note.location : finding.location);
    location["id"] = related.size();
    location["message"] = {{"text", note.message}};
    related.push_back(location);
  }
  Json result = {{"ruleId", finding.rule},
                 {"level", nameOf(finding.severity)},
                 {"message", {{"text", finding.message + "\nHelp: " + finding.help}}},
                 {"locations", Json::array({sarifLocation(history, finding.location)})},
                 {"relatedLocations", related},
                 {"occurrenceCount", finding.count}};
  if (finding.fix) result["fixes"] = Json::array({sarifFix(history, *finding.fix)});
  return result;
}

}  // namespace

std::string json(const History& history, const rules::Diagnosis& diagnosis) {
  Json findings = Json::array();
  for (const rules::Finding& finding : diagnosis.findings) findings.push_back(findingJson(history, finding));
  const trace::Ending ending = history.ending().value_or(trace::Ending());
  return serialise({{"device", nameOf(history.run().device)},
                    {"deviceName", history.device().name},
                    {"outcome", outcomeName(history)},
                    {"complete", history.ending() && ending.outcome != trace::Outcome::Interrupted},
                    {"ending", ending.outcome == trace::Outcome::BuildFailed ? ending.reason : endingText(history)},
                    {"program", {{"exit", orNull(ending.exit)}, {"signal", orNull(ending.signal)}}},
                    {"unchecked", diagnosis.unchecked},
                    {"remarks", diagnosis.remarks},
                    {"findings", findings}});
}

std::string sarif(const History& history, const rules::Diagnosis& diagnosis) {
  Json described = Json::array();
  for (const rules::RuleInfo& rule : rules::catalog()) {
    described.push_back({{"id", rule.name}, {"shortDescription", {{"text", rule.summary}}}});
  }
  Json results = Json::array();
  for (const rules::Finding& finding : diagnosis.findings) results.push_back(sarifResult(history, finding));
  Json notifications = Json::array({{{"level", "note"}, {"message", {{"text", endingText(history)}}}}});
  for (const std::string& remark : diagnosis.remarks) {
    notifications.push_back({{"level", "note"}, {"message", {{"text", remark}}}});
  }
  const Json invocation = {{"executionSuccessful", exitStatus(history, diagnosis) != 2},
                           {"toolExecutionNotifications", notifications}};
  const Json run = {{"tool", {{"driver", {{"name", "memlane"}, {"version", MEMLANE_VERSION}, {"rules", described}}}}},
                    {"invocations", Json::array({invocation})},
                    {"columnKind", "unicodeCodePoints"},
                    {"properties", {{"device", nameOf(history.run().device)}, {"unchecked", diagnosis.unchecked}}},
                    {"results", results}};
  return serialise({{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/os/schemas/sarif-schema-2.1.0.json"},
                    {"version", "2.1.0"},
                    {"runs", Json::array({run})}});
}

std::string joinedJson(const std::vector<ProcessDocument>& documents) {
  Json joined = Json::parse(documents.at(0).text);
  joined["findings"].clear();
  for (const auto& [process, trace, text] : documents) {
    Json own = Json::parse(text);
    for (Json& finding : own["findings"]) {
      finding["process"] = process;
      joined["findings"].push_back(std::move(finding));
    }
    own.erase("findings");
    if (joined["outcome"] == "ran") joined["outcome"] = own["outcome"];
    Json& entry =
        joined["processes"].emplace_back(Json{{"process", process}, {"trace", trace.empty() ? Json() : Json(trace)}});
    entry.update(own);
  }
  return serialise(joined);
}

std::string joinedSarif(const std::vector<ProcessDocument>& documents) {
  Json joined = Json::parse(documents.at(0).text);
  joined["runs"].clear();
  for (const ProcessDocument& document : documents) {
    Json& run = joined["runs"].emplace_back(Json::parse(document.text)["runs"][0]);
    run["properties"]["process"] = document.process;
  }
  return serialise(joined);
}

}  // namespace memlane::report
