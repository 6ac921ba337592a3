package render

import (
	"cmp"
	"io"
	"net/url"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/aymanbagabas/go-udiff"

	"github.com/whet/whet/internal/gocode/finding"
	"github.com/whet/whet/internal/report/doc"
)

const (
	sarifSchema   = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	sarifRoot     = "SRCROOT"
	byteOrderMark = "\ufeff"
)

// fields are those of a JSON object.
type fields = map[string]any

// SARIF writes findings as a log of one run, in version 2.1.0 of the format.
// What went unchecked becomes the run's notifications.
func SARIF(w io.Writer, toolVersion string, findings []finding.Finding, unchecked ...string) error {
	var kinds []string
	rules, results := []fields{}, []fields{}
	for _, f := range findings {
		if !slices.Contains(kinds, f.Kind.Name) {
			kinds, rules = append(kinds, f.Kind.Name), append(rules, sarifRule(f.Kind))
		}
		results = append(results, sarifResult(f, slices.Index(kinds, f.Kind.Name)))
	}
	run := fields{
		"tool":               fields{"driver": fields{"name": "whet", "version": toolVersion, "rules": rules}},
		"originalUriBaseIds": fields{sarifRoot: fields{"description": sarifText("The root of the repository.")}},
		"columnKind":         "utf16CodeUnits",
		"results":            results,
	}
	var notifications []fields
	for _, text := range unchecked {
		message := sarifText("Not checked: " + text)
		notifications = append(notifications, fields{"level": finding.Note, "message": message})
	}
	if notifications != nil {
		run["invocations"] = []fields{{"executionSuccessful": true, "toolExecutionNotifications": notifications}}
	}
	return JSON(w, fields{"$schema": sarifSchema, "version": "2.1.0", "runs": []fields{run}})
}

func sarifRule(kind finding.Kind) fields {
	help := escapeBraces(cmp.Or(kind.Help, kind.Summary))
	return fields{
		"id":               kind.Name,
		"shortDescription": sarifText(kind.Summary),
		"fullDescription":  sarifText(kind.Summary),
		"help":             fields{"text": help, "markdown": help},
	}
}

func sarifResult(f finding.Finding, rule int) fields {
	location := sarifLocation(f.Path, f.Line, f.EndLine)
	if f.Column > 0 {
		region := location["physicalLocation"].(fields)["region"].(fields)
		region["startColumn"], region["endColumn"] = f.Column, f.EndColumn
	}
	if f.Function != "" {
		location["logicalLocations"] = []fields{{"name": f.Function, "kind": "function"}}
	}
	result := fields{
		"ruleId": f.Kind.Name, "ruleIndex": rule, "level": f.Level,
		"message": sarifText(f.Message), "locations": []fields{location},
	}
	var related []fields
	for i, r := range f.Related {
		related = append(related, sarifLocation(r.Path, r.Line, 0))
		related[i]["id"], related[i]["message"] = i+1, sarifText(r.Message)
	}
	if related != nil {
		result["relatedLocations"] = related
	}
	if f.Fix != nil {
		var changes []fields
		for _, c := range f.Fix.Changes {
			change := fields{"artifactLocation": sarifArtifact(c.Path), "replacements": sarifReplacements(c)}
			changes = append(changes, change)
		}
		result["fixes"] = []fields{{"description": sarifText(f.Fix.Description), "artifactChanges": changes}}
	}
	return result
}

func sarifLocation(path string, line, endLine int) fields {
	return fields{"physicalLocation": fields{
		"artifactLocation": sarifArtifact(path),
		"region":           fields{"startLine": line, "endLine": max(line, endLine)},
	}}
}

// sarifText keeps the user's text from being read as a placeholder or a link.
func sarifText(text string) fields {
	return fields{"text": strings.ReplaceAll(escapeBraces(doc.Printable(text)), "](", "] (")}
}

func escapeBraces(text string) string { return strings.NewReplacer("{", "{{", "}", "}}").Replace(text) }

func sarifArtifact(path string) fields {
	return fields{"uri": (&url.URL{Path: path}).String(), "uriBaseId": sarifRoot}
}

// sarifReplacements gives regions of the old text, in which a byte order mark
// is no character.
func sarifReplacements(c finding.Change) (replacements []fields) {
	old := strings.TrimPrefix(c.Old, byteOrderMark)
	for _, edit := range udiff.Lines(old, strings.TrimPrefix(c.New, byteOrderMark)) {
		region := fields{}
		region["startLine"], region["startColumn"] = lineAndColumn(old[:edit.Start])
		region["endLine"], region["endColumn"] = lineAndColumn(old[:edit.End])
		inserted := fields{"text": edit.New}
		replacements = append(replacements, fields{"deletedRegion": region, "insertedContent": inserted})
	}
	return replacements
}

// lineAndColumn returns the position that follows some text.
func lineAndColumn(before string) (line, column int) {
	last := before[strings.LastIndexByte(before, '\n')+1:]
	return strings.Count(before, "\n") + 1, len(utf16.Encode([]rune(last))) + 1
}
