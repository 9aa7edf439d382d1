import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import javax.tools.*;

/**
 * One javac for many cases. A request is a line of tab-separated paths: class path, output folder,
 * sources. Or it is a command line of `javac` or `jar`, with tabs between the words.
 * The reply is one line: empty for success, else javac's messages with tabs for line ends.
 */
public class Compiler {
    public static void main(String[] args) throws IOException {
        var javac = ToolProvider.getSystemJavaCompiler();
        var files = javac.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        var requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        var replies = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        var options = List.of("-g", "-nowarn", "-proc:none");
        for (String request; (request = requests.readLine()) != null; ) {
            var words = request.split("\t");
            if (words[0].equals("javac") || words[0].equals("jar")) {
                var said = new StringWriter();
                var out = new PrintWriter(said, true);
                var tool = java.util.spi.ToolProvider.findFirst(words[0]).orElseThrow();
                int status = tool.run(out, out, Arrays.copyOfRange(words, 1, words.length));
                replies.println(status == 0 ? "" : words[0] + ": " + said.toString().replaceAll("\\R", "\t"));
                continue;
            }
            var paths = Arrays.stream(words).map(File::new).toList();
            files.setLocation(StandardLocation.CLASS_PATH, paths.subList(0, 1));
            files.setLocation(StandardLocation.CLASS_OUTPUT, paths.subList(1, 2));
            var sources = files.getJavaFileObjectsFromFiles(paths.subList(2, paths.size()));
            var messages = new StringWriter();
            boolean compiled = javac.getTask(messages, files, null, options, null, sources).call();
            replies.println(compiled ? "" : "javac: " + messages.toString().replaceAll("\\R", "\t"));
        }
    }
}
