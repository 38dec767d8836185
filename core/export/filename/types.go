package filename

import "strings"

// Extensions returns those that suit a Content-Type, best first. From file:// a
// browser knows a file's type by nothing else. It returns none for a type that
// says nothing of the file, such as application/octet-stream.
func Extensions(contentType string) []string {
	mediaType, _, _ := strings.Cut(strings.ToLower(contentType), ";")
	return strings.Fields(extensions[strings.TrimSpace(mediaType)])
}

var extensions = map[string]string{
	"text/html": ".html .htm", "application/xhtml+xml": ".xhtml .xht", "text/css": ".css",
	"text/javascript": ".js .mjs .cjs", "application/javascript": ".js .mjs .cjs", "application/x-javascript": ".js .mjs .cjs",
	"application/json": ".json .map .webmanifest", "application/manifest+json": ".webmanifest .json", "application/wasm": ".wasm",
	"application/xml": ".xml .xsl .xsd .rss .atom .rdf .svg", "text/xml": ".xml .xsl .xsd .rss .atom .rdf .svg",
	"application/rss+xml": ".xml .rss", "application/atom+xml": ".xml .atom",
	"application/pdf": ".pdf", "text/csv": ".csv", "text/vtt": ".vtt",
	"image/svg+xml": ".svg", "image/png": ".png .apng", "image/jpeg": ".jpg .jpeg .jfif", "image/gif": ".gif",
	"image/webp": ".webp", "image/avif": ".avif", "image/x-icon": ".ico", "image/vnd.microsoft.icon": ".ico",
	"font/woff2": ".woff2", "font/woff": ".woff", "font/ttf": ".ttf", "font/otf": ".otf",
	"video/mp4": ".mp4 .m4v", "video/webm": ".webm", "audio/mpeg": ".mp3", "audio/ogg": ".ogg .oga .opus",
}
