// All the tests of the page, in one browser.
import "./browsing.js";
import "./dialog.js";
import "./plots.js";
import "./access.js";
