import java.io.*;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.jar.JarFile;

/**
 * Runs a program once per line, with its classes loaded anew so that its static state is fresh.
 *
 * <p>A line in is the dice, a tab, and the edit that is switched on. A line out is the
 * CPU seconds and then what the program printed, or "?" where it did anything but print and return.
 */
public class Host {
    public static void main(String[] arguments) throws Exception {
        File classes = new File(arguments[0]);
        String name = classes.isFile()
            ? new JarFile(classes).getManifest().getMainAttributes().getValue("Main-Class")
            : arguments[1];
        URL[] path = {classes.toURI().toURL()};
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
        PrintStream replies = System.out;
        ThreadMXBean clock = ManagementFactory.getThreadMXBean();
        replies.println("ready");
        for (String line; (line = requests.readLine()) != null; ) {
            String[] parts = line.split("\t", -1);
            ByteArrayOutputStream printed = new ByteArrayOutputStream();
            // As a JVM makes them: a closed input cannot be read, and output waits for a flush.
            byte[] dice = (parts[0] + "\n").getBytes();
            System.setIn(new BufferedInputStream(new ByteArrayInputStream(dice)));
            System.setOut(new PrintStream(new BufferedOutputStream(printed), true));
            ByteArrayOutputStream errors = new ByteArrayOutputStream();
            System.setErr(new PrintStream(errors));
            System.setProperty("YUTNORI_EDITS", parts[1]);
            long started = clock.getCurrentThreadCpuTime();
            String reply = "?";
            ClassLoader library = ClassLoader.getSystemClassLoader().getParent();
            try (URLClassLoader loader = new URLClassLoader(path, library)) {
                Method main = loader.loadClass(name).getMethod("main", String[].class);
                main.setAccessible(true);
                main.invoke(null, (Object) new String[0]);
                boolean alone = clock.getThreadCount() - clock.getDaemonThreadCount() == 1;
                // Writing to a real standard error takes far longer.
                boolean quiet = printed.size() < 99 && errors.size() < 9999;
                if (alone && quiet) reply = printed.toString().replaceAll("\\s", " ");
            } catch (Throwable thrown) {
                // A fresh process will show it.
            }
            // An instrumented program leaves this, to write its log.
            Object save = System.getProperties().remove("yutnori.save");
            if (save != null) ((Runnable) save).run();
            replies.println((clock.getCurrentThreadCpuTime() - started) / 1e9 + " " + reply);
        }
    }
}
