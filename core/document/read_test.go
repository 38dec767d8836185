package document

const pageURL = "http://site.test/dir/page.html"
