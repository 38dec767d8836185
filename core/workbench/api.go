package workbench

// Progress is how far a long piece of work has got, in pages.
type Progress struct {
	Done  int `json:"done"`
	Total int `json:"total"`
}

// A Trial is fields to try on one stored page.
type Trial struct {
	URL    string            `json:"url"`
	Fields map[string]string `json:"fields"`
}
