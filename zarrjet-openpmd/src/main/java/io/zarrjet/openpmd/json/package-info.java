/// The JSON files of openPMD-api. Imports `tree`.
package io.zarrjet.openpmd.json;
