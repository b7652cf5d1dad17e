
/** Logs values for a trace. tracing/orders.py describes the two files. */
class YutnoriProbe {
    static byte[] order;
    static java.nio.ByteBuffer log;
    static final java.lang.String folder = java.lang.System.getenv("TMPDIR");
    // A shared JVM sets this, and must outlive the program.
    static final boolean alone = java.lang.System.getProperty("YUTNORI_EDITS") == null;

    static {
        try {
            order = java.nio.file.Files.readAllBytes(java.nio.file.Paths.get(folder, "order"));
        } catch (java.io.IOException error) {
            throw new java.lang.Error(error);
        }
        log = java.nio.ByteBuffer.allocate(4 << order[4096]).order(java.nio.ByteOrder.nativeOrder());
        if (alone) java.lang.Runtime.getRuntime().addShutdownHook(new java.lang.Thread() {
            public void run() { save(); }
        });
        else java.lang.System.getProperties().put("yutnori.save", new java.lang.Runnable() {
            public void run() { save(); }
        });
    }

    static void save() {
        try (java.io.OutputStream file = new java.io.FileOutputStream(folder + "/log")) {
            file.write(log.array(), 0, log.position());
        } catch (java.io.IOException error) {
            throw new java.lang.Error(error);
        }
    }

    static void note(int site, long value) {
        if (order[site] == 0) return;
        if (log.hasRemaining()) {
            log.putInt((int) (value > 500000 || value < -500000 ? -500000 : value) * 4096 + site);
        } else if (order[4097] != 0) {
            if (alone) java.lang.System.exit(0);
            throw new java.lang.Error();
        }
    }

    static int see(int site, int value) { note(site, value); return value; }
    static long see(int site, long value) { note(site, value); return value; }
    static short see(int site, short value) { note(site, value); return value; }
    static byte see(int site, byte value) { note(site, value); return value; }
    static char see(int site, char value) { note(site, value); return value; }
    static double see(int site, double value) { note(site, -500000); return value; }
    static boolean see(int site, boolean value) { note(site, value ? 1 : 0); return value; }
    static <T> T see(int site, T value) {
        note(site, value instanceof java.lang.Integer ? (java.lang.Integer) value : -500000);
        return value;
    }
}
