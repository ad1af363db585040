module app {
    requires io.zarrjet;
}
